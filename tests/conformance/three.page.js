// Runs in the browser: draws a glTF file with stock three.js.
import * as THREE from "three";
import { MeshoptDecoder } from "./node_modules/three/examples/jsm/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "./node_modules/three/examples/jsm/loaders/GLTFLoader.js";

const [width, height] = [960, 600];
const renderer = new THREE.WebGLRenderer({ alpha: true });
renderer.setSize(width, height);

// Runs code as the manual gives it, but on `url`, and returns how many meshes it added to the scene.
window.example = async (code, url) => {
  const scene = new THREE.Scene();
  const body = `return (async () => { ${code.replace("demo.glb", url)} })()`;
  await new Function("GLTFLoader", "MeshoptDecoder", "scene", body)(
    GLTFLoader,
    MeshoptDecoder,
    scene,
  );
  return scene.getObjectsByProperty("isMesh", true).length;
};

// Draws files as godot/look.gd does, and compares that with a picture of Godot's, block by block.
window.compare = async ({ urls, eye, target, picture }) => {
  const image = await createImageBitmap(await (await fetch(picture)).blob());
  window.level ??= await Promise.all(urls.map((url) => new GLTFLoader().loadAsync(url)));
  const scene = new THREE.Scene().add(...window.level.map((file) => file.scene));
  scene.background = new THREE.Color(0xff00ff);
  const sun = new THREE.DirectionalLight(0xffffff, 0.7 * Math.PI);
  sun.position.set(-1, 0.8, 0.4);
  scene.add(sun, new THREE.AmbientLight(0xffffff, 0.3 * Math.PI));
  const camera = new THREE.PerspectiveCamera(55, image.width / image.height, 0.3, 4000);
  camera.position.set(...eye);
  camera.lookAt(...target);
  renderer.setSize(image.width, image.height);
  renderer.render(scene, camera);
  const [ours, theirs] = [renderer.domElement, image].map((source) => {
    const blocks = new OffscreenCanvas(image.width / 8, image.height / 8).getContext("2d");
    blocks.imageSmoothingQuality = "high";
    blocks.drawImage(source, 0, 0, blocks.canvas.width, blocks.canvas.height);
    return blocks.getImageData(0, 0, blocks.canvas.width, blocks.canvas.height).data;
  });
  const gaps = [...ours]
    .map((byte, at) => Math.abs(byte - theirs[at]))
    .filter((_, at) => at % 4 < 3);
  return {
    difference: gaps.reduce((sum, gap) => sum + gap) / gaps.length,
    png: renderer.domElement.toDataURL().split(",")[1],
  };
};

window.draw = async (url) => {
  const file = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).loadAsync(url);
  const scene = new THREE.Scene().add(file.scene);
  const { center, radius } = new THREE.Box3()
    .setFromObject(scene)
    .getBoundingSphere(new THREE.Sphere());
  const camera = new THREE.PerspectiveCamera(40, width / height, radius / 10, radius * 5);
  camera.position.set(0.4, 1.1, 1.5).multiplyScalar(radius).add(center);
  camera.lookAt(center);
  // Every triangle is counted, in view or not.
  scene.traverse((object) => {
    object.frustumCulled = false;
  });
  const sun = new THREE.DirectionalLight(0xffffff, 2.2);
  sun.position.set(-1, 0.8, 0.4);
  // Counted in one plain material: for clear ice, three.js draws everything else a second time.
  scene.overrideMaterial = new THREE.MeshBasicMaterial();
  renderer.render(scene.add(sun, new THREE.AmbientLight(0xffffff, 0.9)), camera);
  const { triangles, calls } = renderer.info.render;
  scene.overrideMaterial = null;
  renderer.render(scene, camera);

  const gl = renderer.getContext();
  const pixels = new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const previous = window.pixels ?? pixels;
  window.pixels = pixels;
  return {
    triangles,
    calls,
    covered: pixels.filter((byte, at) => at % 4 === 3 && byte > 0).length / (width * height),
    shades: new Set(pixels.filter((_, at) => at % 4 === 1)).size,
    // The mean difference of a byte from the picture before.
    change:
      pixels.reduce((sum, byte, at) => sum + Math.abs(byte - previous[at]), 0) / pixels.length,
    png: renderer.domElement.toDataURL().split(",")[1],
  };
};
