extends "job.gd"
## Draws views of a level against a magenta sky, in the light that three.page.js has.


func work() -> Dictionary:
	var level := add_level(job.scene)
	var camera := Camera3D.new()
	camera.fov = 55
	camera.near = 0.3
	camera.environment = _environment()
	root.add_child(camera)
	var sun := DirectionalLight3D.new()
	sun.light_energy = 0.7
	root.add_child(sun)
	sun.look_at(-Vector3(-1, 0.8, 0.4))
	var results := {}
	for name: String in job.views:
		var view: Dictionary = job.views[name]
		camera.look_at_from_position(vector(view.eye), vector(view.target))
		sun.shadow_enabled = view.get("shadows", false)
		if "mix" in view:
			_mix_detail(level, view.mix)
		await process_frame
		await RenderingServer.frame_post_draw
		await RenderingServer.frame_post_draw
		var picture := root.get_texture().get_image()
		picture.save_png(job.prefix + name + ".png")
		results[name] = {
			"calls": Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME),
			"triangles": Performance.get_monitor(Performance.RENDER_TOTAL_PRIMITIVES_IN_FRAME),
			"sky": _sky(picture),
			"colors": view.get("pixels", []).map(color_at.bind(picture)),
		}
	return results


func _environment() -> Environment:
	var environment := Environment.new()
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = Color.MAGENTA
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.WHITE
	environment.ambient_light_energy = 0.3
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	return environment


# Gives each chunk a detail level at random, from now on.
func _mix_detail(level: Node3D, number: int) -> void:
	for node: MeshInstance3D in level.find_children("*", "MeshInstance3D", true, false):
		var chunk := node.name.get_slice("_lod", 0).trim_prefix("chunk").trim_prefix("snow")
		seed(hash(chunk) + number)
		node.visibility_range_begin = 0
		node.visibility_range_end = 0
		node.visible = node.get_meta("lod") == randi() % level.lods.size()


func _sky(picture: Image) -> int:
	var count := 0
	for y in picture.get_height():
		for x in picture.get_width():
			var color := picture.get_pixel(x, y)
			count += int(color.r > 0.9 and color.g < 0.1 and color.b > 0.9)
	return count
