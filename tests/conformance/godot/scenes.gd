extends "job.gd"
## Treats a level's scene as Godot's users do, and describes each result.


func work() -> Dictionary:
	var packed: PackedScene = load(job.scene)
	var first := add_level(job.scene)
	var result := {"plain": _describe(first)}

	var hidden: Node3D = packed.instantiate()
	hidden.get_node("Snow").hide()
	root.add_child(hidden)
	result.hidden_before = _describe(hidden)
	result.other_instance = _describe(first)

	var copy := first.duplicate()
	result.copy_outside = _describe(copy)
	root.add_child(copy)
	result.copy = _describe(copy)
	var winter_copy := hidden.duplicate()
	root.add_child(winter_copy)
	winter_copy.get_node("Snow").show()
	result.winter_copy = _describe(winter_copy)
	result.hidden_still = _describe(hidden)

	result.inherited = _describe(add_level("res://inherited.tscn"))
	result.hidden_in_editor = _describe(add_level("res://summer.tscn"))
	var sails := first.find_child("sails", true, false) as MeshInstance3D
	result.sails = [sails.get_parent().name, sails.global_position.y] if sails else null
	result.mipmaps = _textures(first).map(
		func(own: Texture2D) -> bool: return own.get_image().has_mipmaps()
	)
	await process_frame
	return result


func _describe(level: Node3D) -> Dictionary:
	var props := {}
	for layer in level.get_node("Scatter").get_children():
		var mesh: Mesh = layer.get_child(0).multimesh.mesh
		props[layer.name] = mesh.get_faces().size() / 3
	var meshes := level.find_children("*", "MeshInstance3D", true, false)
	return {"meshes": meshes.size(), "props": props}


func _textures(level: Node3D) -> Array:
	var mesh: Mesh = level.get_node("Terrain").get_child(0).mesh
	var material := mesh.surface_get_material(0) as StandardMaterial3D
	return [material.albedo_texture, material.normal_texture] if material else []
