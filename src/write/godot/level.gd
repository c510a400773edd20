@tool
extends Node3D
## Puts a baked level together as its scene loads. Each bake writes this file again.

## A detail level takes over at so many times its error. That is about a pixel of 1080 at 75°.
const DISTANCE_PER_ERROR := 600.0

## The Compatibility renderer takes vertex colours for sRGB, and glTF's are linear.
const SHADER := """shader_type spatial;
render_mode diffuse_burley, specular_schlick_ggx, {modes};
uniform vec4 albedo_color : source_color;
uniform sampler2D albedo_texture : source_color, hint_default_white, {sampling};
uniform sampler2D normal_texture : hint_normal, {sampling};
uniform sampler2D roughness_texture : hint_default_white, {sampling};
uniform sampler2D ao_texture : hint_default_white, {sampling};
uniform float roughness;
uniform float metallic;
uniform float normal_scale;
uniform float alpha_scissor_threshold;
uniform vec3 uv1_scale;
uniform vec3 uv1_offset;

void vertex() {
	UV = UV * uv1_scale.xy + uv1_offset.xy;
	vec3 bright = 1.055 * pow(COLOR.rgb, vec3(1.0 / 2.4)) - 0.055;
	COLOR.rgb = mix(bright, 12.92 * COLOR.rgb, lessThan(COLOR.rgb, vec3(0.0031308)));
}

void fragment() {
	vec4 surface = texture(roughness_texture, UV);
	ALBEDO = albedo_color.rgb * texture(albedo_texture, UV).rgb * COLOR.rgb;
	ROUGHNESS = roughness * surface.g;
	METALLIC = metallic * surface.b;
	{normals}
	{occlusion}
	{alpha}
	{cutout}
}
"""
const NORMALS := "NORMAL_MAP = texture(normal_texture, UV).rgb; NORMAL_MAP_DEPTH = normal_scale;"
const ALPHA := "ALPHA = albedo_color.a * texture(albedo_texture, UV).a * COLOR.a;"
const CUTOUT := "ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;"
## Godot reads no transmission, so a refractive material is blended by this much.
const CLEAR_ALPHA := 0.45
## By the value of a material's `texture_filter`.
const FILTERS: Array[String] = [
	"nearest",
	"linear",
	"nearest_mipmap",
	"linear_mipmap",
	"nearest_mipmap_anisotropic",
	"linear_mipmap_anisotropic",
]

## Multiplies the distances at which detail levels switch.
@export_range(0.1, 10.0, 0.1, "or_greater") var detail := 1.0:
	set(value):
		detail = value
		_set_ranges()

## The X and Z of the part of the level that is played in.
@export_storage var play_area: Rect2
## For each detail level, its scenes.
@export_storage var lods: Array
## For each chunk and structure, the error of each detail level in metres.
@export_storage var errors: Dictionary
## Each prop, once.
@export_storage var models: PackedScene

var _prop_meshes: Dictionary[String, Mesh] = {}
# This level's own bare copy of each batch of props. Every instance shares the snowy one.
var _summer: Dictionary[MultiMesh, MultiMesh] = {}
var _shaders: Dictionary[String, Shader] = {}


# An inherited scene is told twice that it was instantiated, and a copy may never be.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_SCENE_INSTANTIATED, NOTIFICATION_ENTER_TREE:
			_assemble()
		NOTIFICATION_EDITOR_PRE_SAVE:
			# A scene that inherits this one must not save the bare copies as its own.
			_dress_props(true)
		NOTIFICATION_EDITOR_POST_SAVE:
			_set_season()


## Bakes a navigation mesh from the colliders into the child `Navigation`, and returns that.
## `area` is in X and Z, and by default the play area. `settings` may give the size of the agent.
func bake_navigation(area := Rect2(), settings: NavigationMesh = null) -> NavigationRegion3D:
	area = area if area.has_area() else play_area
	var mesh: NavigationMesh = settings.duplicate() if settings else NavigationMesh.new()
	if not settings:
		# Godot refuses a grid of many more cells than this.
		mesh.cell_size = maxf(0.25, snappedf(sqrt(area.get_area()) / 2048.0, 0.25))
		mesh.agent_radius = maxf(0.5, mesh.cell_size)
		mesh.agent_height = 1.75
		mesh.agent_max_climb = maxf(0.5, mesh.cell_size)
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var source := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, source, $Collision)
	var box := source.get_bounds()
	var corner := Vector3(area.position.x, box.position.y, area.position.y)
	mesh.filter_baking_aabb = AABB(corner, Vector3(area.size.x, box.size.y, area.size.y))
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	var region: NavigationRegion3D = get_node_or_null("Navigation")
	if not region:
		region = NavigationRegion3D.new()
		region.name = "Navigation"
		add_child(region)
	NavigationServer3D.map_set_cell_size(region.get_navigation_map(), mesh.cell_size)
	region.navigation_mesh = mesh
	return region


# Does whatever is still to do.
func _assemble() -> void:
	if _parts().is_empty():
		for lod in lods.size():
			for scene: PackedScene in lods[lod]:
				for node in _take_parts(scene):
					_place(node, lod)
	_remove_twins()
	_label_colliders()
	_set_ranges()
	if models and _prop_meshes.is_empty():
		for node in _take_parts(models):
			_prop_meshes[String(node.name)] = node.mesh
			node.free()
	_set_season()
	if not $Snow.visibility_changed.is_connected(_set_season):
		$Snow.visibility_changed.connect(_set_season)


# The chunks, structures and snow that have been placed, at every detail level.
func _parts() -> Array[Node]:
	if not has_node("Terrain") or not has_node("Snow"):
		return []
	var nodes := $Terrain.get_children() + $Snow.get_children()
	return nodes.filter(func(node: Node) -> bool: return node.has_meta("part"))


# A copy made in the editor brings its original's parts, ahead of those that it placed itself.
func _remove_twins() -> void:
	var latest := {}
	for node in _parts():
		var key := [node.get_parent(), node.get_meta("part"), node.get_meta("lod")]
		if key in latest:
			latest[key].free()
		latest[key] = node


func _label_colliders() -> void:
	for body in $Collision.find_children("*", "StaticBody3D", true, false):
		var extras: Dictionary = body.get_meta("extras", {})
		if "material" in extras:
			body.set_meta("material", extras.material)


# The nodes under the root of a glTF file, each by itself and in its place.
func _take_parts(scene: PackedScene) -> Array[Node]:
	var root := scene.instantiate()
	for node: MeshInstance3D in root.find_children("*", "MeshInstance3D"):
		_adapt_materials(node.mesh)
		if RenderingServer.get_current_rendering_method() == "gl_compatibility":
			_correct_colors(node.mesh)
	for node in root.find_children("*"):
		node.owner = null
	var holder: Node3D = root.get_child(0)
	var nodes := holder.get_children()
	for node: Node3D in nodes:
		node.transform = holder.transform * node.transform
		holder.remove_child(node)
	root.free()
	return nodes


func _place(node: Node3D, lod: int) -> void:
	# A model is the same at every detail level, and is placed once so that its nodes can be moved.
	if lod > 0 and node is not MeshInstance3D:
		node.free()
		return
	var is_structure: bool = "structure" in node.get_meta("extras", {})
	var is_chunk_snow := not is_structure and node.name.begins_with("snow_x")
	var is_cap := is_structure and node.name.ends_with("_snow")
	var part := node.name.trim_suffix("_snow")
	if is_chunk_snow:
		part = "chunk" + part.trim_prefix("snow")
	node.set_meta("part", part)
	node.set_meta("lod", lod)
	if lod > 0:
		node.name += "_lod%d" % lod
	($Snow if is_chunk_snow or is_cap else $Terrain).add_child(node, true)
	# What a scene owns is not copied again by `duplicate()`. The editor would save it, though.
	if not Engine.is_editor_hint():
		for own: Node in [node] + node.find_children("*", "", true, false):
			own.owner = self


# All of a part's meshes have one box, so that they switch together.
func _set_ranges() -> void:
	var known := {}
	for part: String in errors:
		known[part.validate_node_name()] = errors[part]
	var meshes := {}
	for node in _parts():
		if node is MeshInstance3D:
			meshes.get_or_add(node.get_meta("part"), []).append(node)
	for part: String in meshes:
		var box: AABB = meshes[part][0].get_aabb()
		for node: MeshInstance3D in meshes[part]:
			box = box.merge(node.get_aabb())
		var starts: Array[float] = [0.0]
		for lod in range(1, lods.size()):
			var error: float = known[part][lod] if part in known else 0.0
			var start := 0.5 * box.size.length() + detail * DISTANCE_PER_ERROR * error
			starts.append(maxf(start, starts[-1] + 0.01))
		# To Godot, 0 is no limit.
		starts.append(0.0)
		for node: MeshInstance3D in meshes[part]:
			node.custom_aabb = box
			node.visibility_range_begin = starts[node.get_meta("lod")]
			node.visibility_range_end = starts[node.get_meta("lod") + 1]


# While the snow is hidden, props are bare and nothing collides with it.
func _set_season() -> void:
	var is_winter: bool = $Snow.visible
	_dress_props(is_winter)
	if Engine.is_editor_hint():
		return
	for body: Node in [$Snow] + $Collision.find_children("snow_x*_z*", "StaticBody3D", true, false):
		body.process_mode = PROCESS_MODE_INHERIT if is_winter else PROCESS_MODE_DISABLED


func _dress_props(is_winter: bool) -> void:
	for batch in $Scatter.find_children("*", "MultiMeshInstance3D", true, false):
		if not batch.has_meta("winter"):
			continue
		var names: Array = batch.get_meta("models")
		var winter: MultiMesh = batch.get_meta("winter")
		winter.mesh = _prop_meshes[names[0]]
		var is_bare: bool = not is_winter and names[0] != names[1]
		if is_bare and winter not in _summer:
			_summer[winter] = winter.duplicate()
			_summer[winter].mesh = _prop_meshes[names[1]]
		batch.multimesh = _summer[winter] if is_bare else winter


func _adapt_materials(mesh: Mesh) -> void:
	for surface in mesh.get_surface_count():
		var material := mesh.surface_get_material(surface) as StandardMaterial3D
		if material and material.get_meta("extras", {}).get("clear", false):
			material.transparency = material.TRANSPARENCY_ALPHA
			material.albedo_color.a = CLEAR_ALPHA


func _correct_colors(mesh: Mesh) -> void:
	for surface in mesh.get_surface_count():
		var old := mesh.surface_get_material(surface) as StandardMaterial3D
		if not old or not mesh.surface_get_format(surface) & Mesh.ARRAY_FORMAT_COLOR:
			continue
		# The shader does not glow.
		if old.emission != Color.BLACK or old.emission_texture:
			continue
		if not old.has_meta("corrected"):
			old.set_meta("corrected", _corrected(old))
		mesh.surface_set_material(surface, old.get_meta("corrected"))


func _corrected(old: StandardMaterial3D) -> ShaderMaterial:
	var modes := "cull_disabled" if old.cull_mode == old.CULL_DISABLED else "cull_back"
	if old.shading_mode == old.SHADING_MODE_UNSHADED:
		modes += ", unshaded"
	var repeat := "enable" if old.texture_repeat else "disable"
	var choices := {
		"modes": modes,
		"sampling": "filter_%s, repeat_%s" % [FILTERS[old.texture_filter], repeat],
		"normals": NORMALS if old.normal_enabled else "",
		"occlusion": "AO = texture(ao_texture, UV).r;" if old.ao_enabled else "",
		"alpha": ALPHA if old.transparency != old.TRANSPARENCY_DISABLED else "",
		"cutout": CUTOUT if old.transparency == old.TRANSPARENCY_ALPHA_SCISSOR else "",
	}
	var code := SHADER.format(choices)
	if code not in _shaders:
		_shaders[code] = Shader.new()
		_shaders[code].code = code
	var material := ShaderMaterial.new()
	material.resource_name = old.resource_name
	material.shader = _shaders[code]
	for uniform: Dictionary in material.shader.get_shader_uniform_list():
		material.set_shader_parameter(uniform.name, old.get(uniform.name))
	return material
