extends "job.gd"
## Describes the nodes of a level, and plays a clip of sprites.


func work() -> Dictionary:
	var level := add_level(job.scene)
	var layers := []
	for layer in level.get_node("Scatter").get_children():
		layers.append(
			{"name": layer.get_meta("layer"), "nodes": layer.get_children().map(_describe)}
		)
	var result := {"name": level.name, "layers": layers, "snow": _names(level.get_node("Snow"))}
	result.terrain = _names(level.get_node("Terrain"))
	call_group("snow", "hide")
	var batches := level.find_children("*", "MultiMeshInstance3D")
	result.summer = batches.map(_describe)
	result.played = await _play()
	return result


func _names(parent: Node) -> Array:
	return parent.get_children().map(func(node: Node) -> String: return node.name)


func _describe(node: Node3D) -> Dictionary:
	if node is MultiMeshInstance3D:
		var batch: MultiMesh = node.multimesh
		return {"count": batch.instance_count, "surfaces": batch.mesh.get_surface_count()}
	if node is Path3D:
		return {"points": node.curve.point_count}
	return {"marker": node.get_meta("marker"), "attributes": node.get_meta("attributes")}


# For each frame that plays: the most that its alpha differs from that of its loose file.
func _play() -> Array:
	var sprite := AnimatedSprite2D.new()
	sprite.sprite_frames = load(job.frames)
	root.add_child(sprite)
	sprite.play(job.animation)
	var differences := []
	for loose: String in job.loose:
		var frame: AtlasTexture = sprite.sprite_frames.get_frame_texture(
			job.animation, sprite.frame
		)
		var page: Image = frame.atlas.diffuse_texture.get_image()
		var found := Image.create_empty(
			frame.get_width(), frame.get_height(), false, page.get_format()
		)
		found.blit_rect(page, frame.region, frame.margin.position)
		var wanted: Image = load(loose).get_image()
		var most := 0.0
		for y in wanted.get_height():
			for x in wanted.get_width():
				most = maxf(most, absf(wanted.get_pixel(x, y).a - found.get_pixel(x, y).a))
		differences.append(most)
		await sprite.frame_changed
	return differences
