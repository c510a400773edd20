extends CharacterBody3D
## A first-person walker, which needs no input map. Each bake writes this file again.
##
## W, A, S and D or the arrows walk, Shift runs and Space jumps. A click takes the mouse to look
## with, and Esc gives it back.

## Metres a second.
@export var walking_speed := 4.5
@export var running_speed := 11.0
@export var jump_speed := 4.5
## The highest stair that it climbs, in metres.
@export var step_height := 0.4
## Radians a pixel.
@export var mouse_sensitivity := 0.0025

## A script may set this to a velocity in the world, which is added to what the keys ask for.
var steering := Vector3.ZERO

@onready var _camera: Camera3D = $Camera


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed("ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn: Vector2 = -event.screen_relative * mouse_sensitivity
		rotate_y(turn.x)
		_camera.rotation.x = clampf(_camera.rotation.x + turn.y, -1.5, 1.5)


func _physics_process(delta: float) -> void:
	var right := _held(KEY_D, KEY_RIGHT) - _held(KEY_A, KEY_LEFT)
	var back := _held(KEY_S, KEY_DOWN) - _held(KEY_W, KEY_UP)
	var speed := running_speed if Input.is_physical_key_pressed(KEY_SHIFT) else walking_speed
	var wish := steering + basis * Vector3(right, 0, back).normalized() * speed
	velocity = Vector3(wish.x, velocity.y, wish.z)
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = jump_speed
	elif is_on_wall() and wish != Vector3.ZERO:
		_climb(Vector3(wish.x, 0, wish.z).normalized())
	move_and_slide()


func _held(key: Key, other: Key) -> float:
	return float(Input.is_physical_key_pressed(key) or Input.is_physical_key_pressed(other))


# Steps up onto what is ahead, if that is low and has a floor on it.
func _climb(way: Vector3) -> void:
	var up := Vector3.UP * step_height
	var ahead := way * 0.25
	if test_move(global_transform, up) or test_move(global_transform.translated(up), ahead):
		return
	var landing := KinematicCollision3D.new()
	if not test_move(global_transform.translated(up + ahead), -up, landing):
		return
	var rise := up + landing.get_travel()
	if landing.get_angle() <= floor_max_angle and rise.y > 0.01:
		global_position += rise + ahead
