extends "job.gd"
## Draws a walk scene in its own light: from where its walker starts, and from other places.


func work() -> Dictionary:
	var camera: Camera3D = add_level(job.scene).get_node("Walker/Camera")
	var results := {}
	for name: String in job.views:
		var view: Dictionary = job.views[name]
		if "eye" in view:
			camera.top_level = true
			camera.look_at_from_position(vector(view.eye), vector(view.target))
		for frame in 3:
			await RenderingServer.frame_post_draw
		var picture := root.get_texture().get_image()
		picture.save_png(job.prefix + name + ".png")
		results[name] = view.get("pixels", []).map(color_at.bind(picture))
	return results
