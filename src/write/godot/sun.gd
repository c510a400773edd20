extends DirectionalLight3D
## The Compatibility renderer adds a light that casts shadows to colours that are already in sRGB.
## The whole sun and the sky's own light would burn snow out there, to cyan.

const COMPATIBLE_SHARE := 0.115
const COMPATIBLE_SKY := Color(0.44, 0.49, 0.62)


func _ready() -> void:
	if RenderingServer.get_current_rendering_method() != "gl_compatibility" or not shadow_enabled:
		return
	light_energy *= COMPATIBLE_SHARE
	var environment := get_world_3d().environment
	if environment:
		environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
		environment.ambient_light_color = COMPATIBLE_SKY
