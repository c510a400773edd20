@tool
extends Node3D
## Puts a baked level together as its scene loads. Each bake writes this file again.

## A detail level takes over at so many times its error. That is about a pixel of 1080 at 75°.
const DISTANCE_PER_ERROR := 600.0

## The Compatibility renderer takes vertex colours for sRGB, and glTF's are linear.
const SHADER := """shader_type spatial;
render_mode diffuse_burley, specular_schlick_ggx, CULLING;
uniform vec4 albedo_color : source_color;
uniform sampler2D albedo_texture : source_color, hint_default_white, filter_linear_mipmap;
uniform sampler2D normal_texture : hint_normal, filter_linear_mipmap;
uniform sampler2D roughness_texture : hint_default_white, filter_linear_mipmap;
uniform float roughness;
uniform float metallic;

void vertex() {
	vec3 bright = 1.055 * pow(COLOR.rgb, vec3(1.0 / 2.4)) - 0.055;
	COLOR.rgb = mix(bright, 12.92 * COLOR.rgb, lessThan(COLOR.rgb, vec3(0.0031308)));
}

void fragment() {
	vec4 surface = texture(roughness_texture, UV);
	ALBEDO = albedo_color.rgb * texture(albedo_texture, UV).rgb * COLOR.rgb;
	ROUGHNESS = roughness * surface.g;
	METALLIC = metallic * surface.b;
	NORMALS
}
"""

## Multiplies the distances at which detail levels switch.
@export_range(0.1, 10.0, 0.1, "or_greater") var detail := 1.0:
	set(value):
		detail = value
		_set_ranges()

## For each detail level, its scenes.
@export_storage var lods: Array
## For each chunk and structure, the error of each detail level in metres.
@export_storage var errors: Dictionary
## Each prop, once.
@export_storage var models: PackedScene
## Whether to collide with detail level 0, for want of a collision mesh.
@export_storage var makes_colliders: bool

# For each chunk and structure, its meshes of solid and of snow at every detail level.
var _parts: Dictionary[String, Array] = {}
var _prop_meshes: Dictionary[String, Mesh] = {}
var _shaders: Dictionary[String, Shader] = {}


func _notification(what: int) -> void:
	if what != NOTIFICATION_SCENE_INSTANTIATED:
		return
	for lod in lods.size():
		for scene: PackedScene in lods[lod]:
			for node in _take_meshes(scene):
				_place(node, lod)
	_set_ranges()
	if models:
		for node in _take_meshes(models):
			_prop_meshes[String(node.name)] = node.mesh
			node.free()
	_set_season()
	$Snow.visibility_changed.connect(_set_season)


# The meshes of a scene, each by itself and in its place.
func _take_meshes(scene: PackedScene) -> Array[Node]:
	var root := scene.instantiate()
	var nodes := root.find_children("*", "MeshInstance3D")
	for node: MeshInstance3D in nodes:
		node.transform = (node.get_parent() as Node3D).transform * node.transform
		node.owner = null
		node.get_parent().remove_child(node)
		if RenderingServer.get_current_rendering_method() == "gl_compatibility":
			_correct_colors(node.mesh)
	root.free()
	return nodes


func _place(node: MeshInstance3D, lod: int) -> void:
	var is_structure: bool = "structure" in node.get_meta("extras", {})
	var is_chunk_snow := not is_structure and node.name.begins_with("snow_x")
	var is_cap := is_structure and node.name.ends_with("_snow")
	var part := node.name.trim_suffix("_snow")
	if is_chunk_snow:
		part = "chunk" + part.trim_prefix("snow")
	_parts.get_or_add(part, []).append(node)
	node.set_meta("lod", lod)
	if lod > 0:
		node.name += "_lod%d" % lod
	($Snow if is_chunk_snow or is_cap else $Terrain).add_child(node, true)
	if lod == 0 and makes_colliders and not is_cap and not Engine.is_editor_hint():
		node.create_trimesh_collision()


# All of a part's meshes have one box, so that they switch together.
func _set_ranges() -> void:
	var known := {}
	for part: String in errors:
		known[part.validate_node_name()] = errors[part]
	for part in _parts:
		var box: AABB = _parts[part][0].get_aabb()
		for node: MeshInstance3D in _parts[part]:
			box = box.merge(node.get_aabb())
		var starts: Array[float] = [0.0]
		for lod in range(1, lods.size()):
			var error: float = known[part][lod] if part in known else 0.0
			var start := 0.5 * box.size.length() + detail * DISTANCE_PER_ERROR * error
			starts.append(maxf(start, starts[-1] + 0.01))
		# To Godot, 0 is no limit.
		starts.append(0.0)
		for node: MeshInstance3D in _parts[part]:
			node.custom_aabb = box
			node.visibility_range_begin = starts[node.get_meta("lod")]
			node.visibility_range_end = starts[node.get_meta("lod") + 1]


# While the snow is hidden, props are bare and nothing collides with it.
func _set_season() -> void:
	var is_winter: bool = $Snow.visible
	$Snow.process_mode = PROCESS_MODE_INHERIT if is_winter else PROCESS_MODE_DISABLED
	for batch: MultiMeshInstance3D in $Scatter.find_children("*", "MultiMeshInstance3D"):
		if batch.has_meta("models"):
			batch.multimesh.mesh = _prop_meshes[batch.get_meta("models")[0 if is_winter else 1]]


func _correct_colors(mesh: Mesh) -> void:
	for surface in mesh.get_surface_count():
		var old := mesh.surface_get_material(surface) as StandardMaterial3D
		if not old or not mesh.surface_get_format(surface) & Mesh.ARRAY_FORMAT_COLOR:
			continue
		# The shader has no more than a level's own materials need.
		var glows := old.emission != Color.BLACK or old.emission_texture
		if glows or old.transparency != old.TRANSPARENCY_DISABLED:
			continue
		if not old.has_meta("corrected"):
			old.set_meta("corrected", _corrected(old))
		mesh.surface_set_material(surface, old.get_meta("corrected"))


func _corrected(old: StandardMaterial3D) -> ShaderMaterial:
	var culling := "cull_disabled" if old.cull_mode == old.CULL_DISABLED else "cull_back"
	var normals := "NORMAL_MAP = texture(normal_texture, UV).rgb;" if old.normal_enabled else ""
	var code := SHADER.replace("CULLING", culling).replace("NORMALS", normals)
	if code not in _shaders:
		_shaders[code] = Shader.new()
		_shaders[code].code = code
	var material := ShaderMaterial.new()
	material.resource_name = old.resource_name
	material.shader = _shaders[code]
	for uniform: Dictionary in material.shader.get_shader_uniform_list():
		material.set_shader_parameter(uniform.name, old.get(uniform.name))
	return material
