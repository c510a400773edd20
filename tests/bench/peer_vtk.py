"""Meshes a recipe's snowy field with NumPy and VTK: `peer_vtk.py RECIPE`.

Prints the seconds of those two steps, without imports or reading, and the triangles.
"""

import json
import sys
import time
from pathlib import Path

import inputs
import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

LEVELS = 257

recipe = json.loads(Path(sys.argv[1]).read_text())
ground, depth = inputs.metres(recipe["heightmap"]), inputs.metres(recipe["snow"])
tube = recipe["volume"][0]["subtract"]["tube"]
first, last = np.array(tube["points"], np.float32)
axis = (last - first) / np.linalg.norm(last - first)
vtkSMPTools.SetBackend("STDThread")

start = time.perf_counter()
rows, columns = ground.shape
x, y = np.arange(columns, dtype=np.float32), np.arange(LEVELS, dtype=np.float32)[:, None]
field = np.empty((rows, LEVELS, columns), np.float32)
# A slice at a time stays in the cache. The tunnel is level, so its distance separates.
for z in range(rows):
    aside = (x - first[0]) * axis[2] - (np.float32(z) - first[2]) * axis[0]
    base = np.maximum(y - ground[z], tube["radius"] - np.sqrt(aside**2 + (y - first[1]) ** 2))
    level = LEVELS - 1 - (base[::-1] < 0).argmax(0)
    under, over = (base[level + step, np.arange(columns)] for step in (0, 1))
    top = level.astype(np.float32) + under / (under - over)
    np.minimum(base, np.maximum(y - (top + depth[z]), top - 1 - y), out=field[z])

image = vtkImageData()
image.SetDimensions(columns, LEVELS, rows)
image.GetPointData().SetScalars(numpy_to_vtk(field.ravel()))
mesher = vtkFlyingEdges3D()
mesher.SetInputData(image)
mesher.SetValue(0, 0.0)
mesher.ComputeNormalsOn()
mesher.Update()
print(time.perf_counter() - start, mesher.GetOutput().GetNumberOfCells())
