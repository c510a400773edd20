extends DirectionalLight3D
## The Compatibility renderer adds a light that casts shadows to colours that are already in sRGB.
## At its full energy, that would burn snow out.

const COMPATIBLE_SHARE := 0.14


func _ready() -> void:
	if RenderingServer.get_current_rendering_method() == "gl_compatibility" and shadow_enabled:
		light_energy *= COMPATIBLE_SHARE
