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
