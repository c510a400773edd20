"""Has GDAL write a seeded matrix of rasters into a folder, and prints what GDAL reads back.

Usage: rasters.py FOLDER [SEED]
"""

import json
import math
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy
from osgeo import gdal, osr

gdal.UseExceptions()
osr.UseExceptions()
gdal.PushErrorHandler("CPLQuietErrorHandler")

TYPES = ["Byte", "UInt16", "Int16", "UInt32", "Int32", "UInt64", "Int64", "Float32", "Float64"]
COMPRESSIONS = ["NONE", "PACKBITS", "LZW", "DEFLATE", "ZSTD", "LZMA"]
METRES = {"m": 1, "metre": 1, "cm": 0.01, "ft": 0.3048, "foot": 0.3048}
METRES["US survey foot"] = 1200 / 3937

# A system, the first pixel's corner, and the size of a pixel.
Place = tuple[str, float, float, float]
UTM: Place = ("EPSG:32632", 500_000, 5_200_000, 10)
PLACES: list[Place] = [
    UTM,
    ("EPSG:2056", 2_600_000, 1_200_000, 2),
    ("EPSG:27700", 400_000, 300_000, 5),
    ("EPSG:3031", 100_000, 900_000, 8),
    ("EPSG:2232", 3_000_000, 1_700_000, 10),
    ("EPSG:2222", 700_000, 900_000, 10),
    ("EPSG:2314", 300_000, 300_000, 10),
    ("EPSG:2232+6360", 3_000_000, 1_700_000, 10),
    ("EPSG:26913+8228", 500_000, 4_400_000, 3),
    ("EPSG:25832+5783", 500_000, 5_500_000, 1),
    ("EPSG:7415", 150_000, 450_000, 5),
    ("EPSG:4326", 8, 46, 1 / 3600),
    ("EPSG:4269", -110, 40, 1 / 60),
    ("EPSG:4326+3855", 170, -44, 1 / 1200),
    ("EPSG:4979", 8, 61, 1 / 3600),
    ("EPSG:4807", 1, 50, 0.001),
    ("EPSG:3857", 900_000, 8_400_000, 10),
    ("ESRI:102100", 900_000, 8_400_000, 10),
    ("EPSG:3395", 900_000, -5_000_000, 10),
    ("EPSG:3994", 100_000, -4_000_000, 10),
    ("ESRI:102003", -900_000, 300_000, 30),
    ("+proj=tmerc +lon_0=11 +ellps=GRS80 +units=us-ft", 1000, 16_000_000, 10),
    ("+proj=merc +lat_ts=30 +y_0=1000000 +datum=WGS84", 1000, 6_000_000, 10),
    ("+proj=longlat +R=1737400", 20, -60, 0.01),
]


@dataclass(frozen=True)
class Case:
    driver: str = "GTiff"
    kind: str = "Float32"
    options: list[str] = field(default_factory=list)
    place: Place = UTM
    size: tuple[int, int] = (45, 37)
    # How voids are told: nodata, nan, sparse, alpha, mask, or mask-file.
    voids: str = ""
    scale: tuple[float, float] | None = None
    unit: str = ""
    bands: int = 1
    # The levels by which two decoders of a lossy format may differ.
    slack: int = 0
    # The word that the file must be refused with, if it is not to be read.
    refusal: str = ""


def storage(draw: random.Random) -> Iterator[Case]:
    """Every type with every compression and predictor; the rest of the layout is drawn."""
    for kind in TYPES:
        for compression in COMPRESSIONS:
            predictors = [1] if compression in ("NONE", "PACKBITS") else [1, 2]
            predictors += [3] if len(predictors) > 1 and "Float" in kind else []
            for predictor in predictors * 2:
                tiles = f"TILED=YES BLOCKXSIZE={draw.choice([16, 32, 256])} BLOCKYSIZE=16"
                options = [
                    f"COMPRESS={compression}",
                    f"PREDICTOR={predictor}",
                    *draw.choice([tiles, f"BLOCKYSIZE={draw.choice([1, 7, 64])}"]).split(),
                    f"BIGTIFF={draw.choice(['YES', 'NO'])}",
                    # Some releases of libtiff garble big-endian floats under predictor 3.
                    f"ENDIANNESS={draw.choice(['LITTLE', 'LITTLE' if predictor == 3 else 'BIG'])}",
                    f"INTERLEAVE={draw.choice(['PIXEL', 'BAND'])}",
                ]
                yield Case(
                    kind=kind,
                    options=options,
                    size=(draw.randrange(17, 70, 2), draw.randrange(17, 50, 2)),
                    voids=draw.choice(["", "nodata"]),
                    bands=draw.choice([1, 1, 2, 3]),
                )
    for kind, bits in [("Byte", 7), ("UInt16", 12), ("Float32", 16)]:
        yield Case(kind=kind, options=[f"NBITS={bits}", "COMPRESS=LZW"])
    yield Case(kind="Byte", options=["PIXELTYPE=SIGNEDBYTE"])
    for kind in ["Byte", "UInt16", "Int16", "Float32"]:
        yield Case(kind=kind, options=["PHOTOMETRIC=MINISWHITE"])


def pictures(draw: random.Random) -> Iterator[Case]:
    """The compressions that treat a strip or tile as a picture."""
    layouts = [["TILED=YES", "BLOCKXSIZE=32", "BLOCKYSIZE=16"], ["BLOCKYSIZE=16"], []]
    for compression in ["LERC", "LERC_DEFLATE", "LERC_ZSTD"]:
        for kind in [kind for kind in TYPES if "Int64" not in kind]:
            options = [f"COMPRESS={compression}", f"MAX_Z_ERROR={draw.choice([0, 0.1])}"]
            voids = draw.choice(["", "nodata", "nan" if "Float" in kind else "mask"])
            bands = 1 if voids == "nan" else draw.choice([1, 3])
            options += [*draw.choice(layouts), f"INTERLEAVE={draw.choice(['PIXEL', 'BAND'])}"]
            yield Case(kind=kind, options=options, voids=voids, bands=bands)
        yield Case("COG", options=[f"COMPRESS={compression}", "BLOCKSIZE=32"], voids="nan")
    yield Case(kind="Byte", options=["COMPRESS=LERC"], voids="alpha")
    for layout in layouts:
        jpeg = Case(kind="Byte", options=["COMPRESS=JPEG", *layout], slack=1)
        yield jpeg
        yield replace(jpeg, bands=3)
        yield replace(jpeg, bands=3, options=[*jpeg.options, "PHOTOMETRIC=YCBCR"], voids="mask")
        webp = Case(kind="Byte", options=["COMPRESS=WEBP", *layout], bands=3)
        yield replace(webp, slack=1)
        yield replace(webp, options=[*webp.options, "WEBP_LOSSLESS=YES"])


def defaults() -> Iterator[Case]:
    for kind in TYPES:
        yield Case(kind=kind)
        yield Case("COG", kind)
        yield Case("COG", kind, ["BLOCKSIZE=32", "COMPRESS=ZSTD", "PREDICTOR=YES"], voids="nodata")
    for kind in ["Int16", "Float32"]:
        yield Case("COG", kind, size=(531, 23))
        yield Case("AAIGrid", kind, voids="nodata")
    yield Case("AAIGrid", voids="nan")


def meanings() -> Iterator[Case]:
    tiled = ["TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16"]
    for case in [Case(), Case(options=[*tiled, "COMPRESS=LZW"]), Case("COG")]:
        yield replace(case, voids="nan")
        yield replace(case, voids="mask")
        yield replace(case, kind="UInt16", voids="alpha")
        yield replace(case, kind="Int16", scale=(0.1, 1000), voids="nodata")
        yield replace(case, kind="UInt16", scale=(-0.5, 300), unit="ft")
        for unit in METRES:
            yield replace(case, unit=unit)
    yield Case(voids="mask-file")
    yield Case(kind="Int16", options=[*tiled, "SPARSE_OK=YES"], voids="sparse")
    yield Case("COG", options=["BLOCKSIZE=16", "SPARSE_OK=YES"], voids="sparse")
    yield Case(kind="Int16", place=PLACES[7], scale=(0.25, 100))
    # These formats leave the rest to an .aux.xml file.
    rest = Case(kind="UInt16", scale=(0.1, 1000), unit="ft", voids="nodata", place=PLACES[4])
    yield replace(rest, options=["PROFILE=BASELINE"])
    yield replace(rest, options=["PROFILE=GeoTIFF"])
    yield replace(rest, driver="PNG")


def systems() -> Iterator[Case]:
    for place in PLACES:
        for option in ["GEOTIFF_VERSION=1.0", "GEOTIFF_VERSION=1.1"]:
            yield Case(options=[option], place=place)
        yield Case(options=["PROFILE=BASELINE", "TFW=YES"], place=place)
        if "+" not in place[0][1:6] and place[0] != "EPSG:4979":
            yield Case(options=["GEOTIFF_KEYS_FLAVOR=ESRI_PE"], place=place)
            yield Case("AAIGrid", place=place)


def refusals() -> Iterator[Case]:
    yield Case(options=["COMPRESS=LERC", "ENDIANNESS=BIG"], refusal="LERC")
    yield Case(kind="Byte", options=["COMPRESS=CCITTFAX4", "NBITS=1"], refusal="fax")
    yield Case(kind="CFloat32", refusal="complex")
    yield Case(kind="UInt32", options=["NBITS=20"], refusal="20-bit")
    yield Case("HFA", refusal="Erdas")
    yield Case("EHdr", refusal="BIL")


def write(case: Case, path: Path, draw: random.Random) -> None:
    width, height = case.size
    y, x = numpy.mgrid[:height, :width]
    noise = numpy.array([draw.random() for _ in range(x.size)]).reshape(x.shape)
    values = 12 * numpy.sin(x / 9 + draw.random()) * numpy.cos(y / 7) + 2 * noise
    # Wide types cross a byte's boundary, and signed ones cross zero.
    values += 60 if case.kind == "Byte" else 1020 if case.kind[0] == "U" else -3
    is_void = (x < 16) & (y < 16) if case.voids == "sparse" else (x + 2 * y) % 23 == 5

    bands = 2 if case.voids == "alpha" else case.bands
    kind = gdal.GetDataTypeByName(case.kind)
    source = gdal.GetDriverByName("MEM").Create("", width, height, bands, kind)
    name, west, north, step = case.place
    system = osr.SpatialReference()
    system.SetFromUserInput(name)
    source.SetSpatialRef(system)
    source.SetGeoTransform([west, step, 0, north, 0, -step])
    if case.voids in ("nodata", "nan", "sparse"):
        nodata = math.nan if case.voids == "nan" else 120
        values[is_void] = nodata
    for band in map(source.GetRasterBand, range(1, bands + 1)):
        band.WriteArray(values)
        if case.voids in ("nodata", "nan", "sparse"):
            band.SetNoDataValue(nodata)
        if case.scale:
            band.SetScale(case.scale[0])
            band.SetOffset(case.scale[1])
        band.SetUnitType(case.unit)
    if case.voids == "alpha":
        band.SetColorInterpretation(gdal.GCI_AlphaBand)
        band.WriteArray(numpy.where(is_void, 0, 255 if case.kind == "Byte" else 65535))
    elif case.voids.startswith("mask"):
        source.CreateMaskBand(gdal.GMF_PER_DATASET)
        band.GetMaskBand().WriteArray(numpy.where(is_void, 0, 255))
    gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", "NO" if case.voids == "mask-file" else "YES")
    gdal.GetDriverByName(case.driver).CreateCopy(str(path), source, options=case.options)


def pixel_size(raster: Any) -> tuple[list[float], float]:
    """Metres of ground across the middle pixel, and the share by which they may differ."""
    west, dx, _, north, _, dy = raster.GetGeoTransform()
    system = raster.GetSpatialRef()
    is_mercator = "+proj=merc" in system.ExportToProj4()
    if not (system.IsGeographic() or is_mercator):
        return [abs(step) * system.GetLinearUnits() for step in (dx, dy)], 1e-8
    axes = f"+a={system.GetSemiMajor()} +b={system.GetSemiMinor()}"
    space = osr.SpatialReference()
    space.ImportFromProj4(f"+proj=geocent {axes}")
    if system.IsGeographic():
        # PROJ finds no way from some prime meridians and units, which change no distance.
        degrees = math.degrees(system.GetAngularUnits())
        west, dx, north, dy = (value * degrees for value in (west, dx, north, dy))
        system = osr.SpatialReference()
        system.ImportFromProj4(f"+proj=longlat {axes}")
    system.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    move = osr.CoordinateTransformation(system, space).TransformPoint
    x = west + dx * raster.RasterXSize / 2
    y = north + dy * raster.RasterYSize / 2
    across = math.dist(move(x - dx / 2, y), move(x + dx / 2, y))
    down = math.dist(move(x, y - dy / 2), move(x, y + dy / 2))
    # snowbake measures Mercator on a sphere, and degrees on WGS 84.
    return [across, down], 7e-3 if is_mercator else 2e-4


def read(path: Path) -> dict[str, Any]:
    raster = gdal.Open(str(path))
    band = raster.GetRasterBand(1)
    system = raster.GetSpatialRef()
    implied = system.GetTargetLinearUnits("VERT_CS") if system.IsVertical() else 1
    values = band.ReadAsArray().astype(float) * (band.GetScale() or 1) + (band.GetOffset() or 0)
    metres = (values * METRES.get(band.GetUnitType(), implied)).ravel().tolist()
    shown = band.GetMaskBand().ReadAsArray().ravel()
    size, tolerance = pixel_size(raster)
    return {
        "size": [raster.RasterXSize, raster.RasterYSize],
        "heights": [value if mask else None for value, mask in zip(metres, shown, strict=True)],
        "pixelSize": size,
        "tolerance": tolerance,
    }


def main() -> None:
    folder = Path(sys.argv[1])
    draw = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 0)
    endings = {"AAIGrid": "asc", "PNG": "png", "HFA": "img", "EHdr": "bil"}
    rasters = []
    for index, case in enumerate(
        [*storage(draw), *pictures(draw), *defaults(), *meanings(), *systems(), *refusals()]
    ):
        path = folder / f"r{index}.{endings.get(case.driver, 'tif')}"
        write(case, path, draw)
        found = {"refusal": case.refusal} if case.refusal else read(path)
        rasters.append(
            {"name": path.stem, "file": path.name, "case": repr(case), "slack": case.slack, **found}
        )
    print(json.dumps(rasters))


if __name__ == "__main__":
    main()
