extends SceneTree
## Looks for the ground of the project's main scene, in a game that has been exported or not.


func _initialize() -> void:
	var level: Node = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	root.add_child(level)
	await physics_frame
	await physics_frame
	var ray := PhysicsRayQueryParameters3D.create(Vector3(3, 99, 3), Vector3(3, -99, 3))
	var hit := root.world_3d.direct_space_state.intersect_ray(ray)
	var mesh: Mesh = level.find_children("", "MeshInstance3D", true, false)[0].mesh
	var height: Variant = hit.position.y if hit else null
	print("RESULT ", JSON.stringify({"ground": height, "is_stripped": mesh is PlaceholderMesh}))
	quit()
