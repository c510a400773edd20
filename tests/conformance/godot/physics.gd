extends "job.gd"
## Drops rays on a level, and walks a character along routes.

const SPEED := 6.0
const HEIGHT := 1.8
## Metres a second. It clears a ledge of 0.8 m.
const HOP := 4.0


func work() -> Dictionary:
	var level := add_level(job.scene)
	await physics_frame
	await physics_frame
	var result := {"rays": _rays(), "walks": []}
	for route: Array in job.routes:
		result.walks.append(await _walk(route))
	level.get_node("Snow").hide()
	await physics_frame
	result.summer = _rays()
	return result


# Each is compared with the exported heights. Beside a wall, the bound holds across the surface.
func _rays() -> Dictionary:
	var heights: Image = load(job.heights).get_image()
	var space := root.world_3d.direct_space_state
	var near := PhysicsShapeQueryParameters3D.new()
	near.shape = SphereShape3D.new()
	near.shape.radius = job.bound
	var result := {"hit": 0, "within": 0, "near": 0}
	seed(1)
	for ray in 1000:
		var x := randi_range(1, heights.get_width() - 2)
		var z := randi_range(1, heights.get_height() - 2)
		var wanted := Vector3(x * job.spacing, heights.get_pixel(x, z).r, z * job.spacing)
		var found: Variant = top(wanted.x + 1e-3, wanted.z + 2e-3)
		near.transform.origin = wanted
		if found == null:
			continue
		result.hit += 1
		if absf(found.y - wanted.y) <= job.bound + 0.01:
			result.within += 1
		elif space.intersect_shape(near, 1) or _depth_under(found, wanted) <= job.bound:
			result.near += 1
	return result


# Across the face that was found. A sphere does not touch a face from behind.
func _depth_under(found: Vector3, point: Vector3) -> float:
	var ray := PhysicsRayQueryParameters3D.create(found + Vector3.UP, found + Vector3.DOWN)
	var normal: Vector3 = root.world_3d.direct_space_state.intersect_ray(ray).normal
	return (found.y - point.y) * normal.y if found.y > point.y else INF


# A route is a list of [x, z], and starts on the top surface.
func _walk(route: Array) -> Dictionary:
	var body := CharacterBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.shape.height = HEIGHT
	shape.shape.radius = 0.35
	body.add_child(shape)
	body.floor_snap_length = 0.5
	body.floor_max_angle = deg_to_rad(50)
	body.position = top(route[0][0], route[0][1]) + Vector3.UP * HEIGHT
	root.add_child(body)
	var result := {"reached": 0, "fastest_fall": 0.0, "steps_roofed": 0}
	for point: Array in route:
		var way := Vector3(point[0], body.position.y, point[1]) - body.position
		var steps_left := int(180 * way.length() / SPEED) + 60
		while way.length() > 0.5 and steps_left > 0:
			await physics_frame
			var fall := 0.0 if body.is_on_floor() else body.velocity.y - 9.8 / 60
			if body.is_on_floor() and body.is_on_wall():
				fall = HOP
			body.velocity = way.normalized() * SPEED + Vector3.UP * fall
			body.move_and_slide()
			var at := body.position
			if -fall > result.fastest_fall:
				result.fastest_fall = -fall
				result.fell_at = [at.x, at.y, at.z]
			result.steps_roofed += int(top(at.x, at.z).y > at.y + 3)
			way = Vector3(point[0], at.y, point[1]) - at
			steps_left -= 1
		if steps_left == 0:
			break
		result.reached += 1
	result.end = [body.position.x, body.position.y, body.position.z]
	body.free()
	return result
