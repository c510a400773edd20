extends SceneTree
## Reads a job from the JSON after `--`, and prints what `work` returns.

var job: Dictionary


func _initialize() -> void:
	job = JSON.parse_string(OS.get_cmdline_user_args()[0])
	await process_frame
	print("RESULT ", JSON.stringify(await work()))
	quit()


func work() -> Variant:
	await process_frame
	return null


func add_level(path: String) -> Node3D:
	var level: Node3D = load(path).instantiate()
	root.add_child(level)
	return level


func vector(parts: Array) -> Vector3:
	return Vector3(parts[0], parts[1], parts[2])


## The highest collider over a place, or null.
func top(x: float, z: float) -> Variant:
	var ray := PhysicsRayQueryParameters3D.create(Vector3(x, 900, z), Vector3(x, -100, z))
	return root.world_3d.direct_space_state.intersect_ray(ray).get("position")


func color_at(place: Array, picture: Image) -> Array:
	var color := picture.get_pixel(place[0], place[1])
	return [color.r8, color.g8, color.b8]
