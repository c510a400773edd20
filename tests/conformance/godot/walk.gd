extends "job.gd"
## Steers the walker of a walk scene, and asks the level what is underfoot and how to get about.

## Metres a second.
const PACE := 14.0

var _walker: CharacterBody3D


func work() -> Dictionary:
	var scene := add_level(job.scene)
	_walker = scene.get_node("Walker")
	var start := _walker.global_position
	for frame in 30:
		await physics_frame
	var results := {"start": [start.x, start.z], "walks": {}, "underfoot": []}
	for name: String in job.walks:
		var walk: Dictionary = job.walks[name]
		if "from" in walk:
			_walker.global_position = top(walk.from[0], walk.from[1]) + Vector3.UP * 0.2
		results.walks[name] = await _follow(walk.places, walk.get("within", 1.0))
	for place: Array in job.rays:
		var body: Object = _ray(Vector3(place[0], 900, place[1])).collider
		results.underfoot.append(body.get_meta("material", null))
	results["path"] = await _navigate(scene.get_node("Level"))
	return results


# It gives up on a place once it gets no nearer.
func _follow(places: Array, within: float) -> Dictionary:
	var underfoot := {}
	var is_supported := true
	for place: Array in places:
		var nearest := INF
		var stuck := 0
		while stuck < 90 and nearest > within:
			var here := _walker.global_position
			var way := Vector3(place[0] - here.x, 0, place[1] - here.z)
			stuck = 0 if way.length() < nearest - 0.01 else stuck + 1
			nearest = minf(nearest, way.length())
			_walker.steering = way.normalized() * PACE
			await physics_frame
			var under := _ray(_walker.global_position + Vector3.UP * 0.5)
			is_supported = is_supported and not under.is_empty()
			if under:
				underfoot[under.collider.get_meta("material", "")] = true
	_walker.steering = Vector3.ZERO
	var end := _walker.global_position
	return {"end": [end.x, end.y, end.z], "supported": is_supported, "underfoot": underfoot.keys()}


func _ray(from: Vector3) -> Dictionary:
	var ray := PhysicsRayQueryParameters3D.create(from, Vector3(from.x, -100, from.z))
	ray.exclude = [_walker.get_rid()]
	return root.world_3d.direct_space_state.intersect_ray(ray)


func _navigate(level: Node3D) -> Array:
	var area: Array = job.navigation.area
	var region: NavigationRegion3D = level.bake_navigation(
		Rect2(area[0], area[1], area[2], area[3])
	)
	var ends: Array = job.navigation.ends.map(func(at: Array) -> Vector3: return top(at[0], at[1]))
	var path := PackedVector3Array()
	# The map takes in a region on a thread of its own.
	for frame in 600:
		await physics_frame
		OS.delay_msec(5)
		var map := region.get_navigation_map()
		if NavigationServer3D.map_get_iteration_id(map) > 0:
			path = NavigationServer3D.map_get_path(map, ends[0], ends[1], true)
		if path:
			break
	return Array(path).map(func(point: Vector3) -> Array: return [point.x, point.z])
