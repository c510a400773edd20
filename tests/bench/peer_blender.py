"""Renders a GLB as sprites in Blender: `peer_blender.py FILE FOLDER VIEWS SEED`."""

import math
import sys

import bpy
from mathutils import Euler, Vector

source, folder, views, seed = sys.argv[1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=source)
scene = bpy.context.scene
corners = [o.matrix_world @ Vector(c) for o in scene.objects if o.data for c in o.bound_box]
low, high = (Vector([pick(c[axis] for c in corners) for axis in range(3)]) for pick in (min, max))

camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
camera.data.type, camera.data.clip_end = "ORTHO", 1e5
camera.data.ortho_scale = (high - low).xy.length * 1.01
sun = bpy.data.objects.new("sun", bpy.data.lights.new("sun", "SUN"))
sun.data.energy = 2.6
for thing in (camera, sun):
    scene.collection.objects.link(thing)
scene.camera = camera
scene.world = bpy.data.worlds.new("sky")
scene.world.node_tree.nodes["Background"].inputs[0].default_value = (0.22, 0.31, 0.48, 1)

render = scene.render
render.engine, render.film_transparent, render.use_persistent_data = "CYCLES", True, True
render.resolution_x = render.resolution_y = 512
render.threads_mode, render.threads = "FIXED", 2
scene.cycles.samples, scene.cycles.seed = 16, int(seed)
scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
scene.view_settings.view_transform = "Standard"
scene.view_layers[0].use_pass_normal = True

for view in range(int(views)):
    yaw = view * math.pi / 4
    camera.rotation_euler = Euler((math.radians(60), 0, yaw))
    back = camera.rotation_euler.to_matrix() @ Vector((0, 0, 1))
    camera.location = (low + high) / 2 + back * (high - low).length
    sun.rotation_euler = Euler((math.radians(45), 0, yaw - math.pi / 4))
    render.filepath = f"{folder}/{view}.png"
    bpy.ops.render.render(write_still=True)
