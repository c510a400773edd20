// Runs in the browser: plays sheets with stock Pixi and Phaser.
import * as Phaser from "./node_modules/phaser/dist/phaser.esm.js";
import * as PIXI from "./node_modules/pixi.js/dist/pixi.mjs";

/** Sprites stand in the middle of a black stage of this side. */
const SIDE = 128;

function pixelsOf(source, left = 0, top = 0) {
  const context = new OffscreenCanvas(SIDE, SIDE).getContext("2d");
  context.fillRect(0, 0, SIDE, SIDE);
  context.drawImage(source, left, top);
  return context.getImageData(0, 0, SIDE, SIDE).data;
}

/** The most that any byte differs from the loose frame, drawn with its pivot in the middle. */
async function errorOf(pixels, url, pivot) {
  const loose = await createImageBitmap(await (await fetch(url)).blob());
  const [left, top] = [pivot.x * loose.width, pivot.y * loose.height].map(Math.round);
  const wanted = pixelsOf(loose, SIDE / 2 - left, SIDE / 2 - top);
  return wanted.reduce((most, byte, at) => Math.max(most, Math.abs(byte - pixels[at])), 0);
}

window.playInPixi = async ({ folder, stem, animation, pivot, loose = folder }) => {
  const app = new PIXI.Application();
  await app.init({ width: SIDE, height: SIDE, preference: "webgl", autoStart: false });
  const first = await PIXI.Assets.load(`${folder}/${stem}.json`);
  const page = [first, ...first.linkedSheets].find((sheet) => sheet.animations[animation]);
  const textures = page.animations[animation];
  const sprite = new PIXI.AnimatedSprite({ textures, updateAnchor: true, autoUpdate: false });
  app.stage.addChild(sprite).position.set(SIDE / 2);
  sprite.play();
  const shown = [];
  for (const _ of textures) {
    app.render();
    const key = sprite.texture.label;
    shown.push({ key, error: await errorOf(pixelsOf(app.canvas), `${loose}/${key}.png`, pivot) });
    sprite.update({ deltaTime: 1 });
  }
  return shown;
};

function startPhaser(load) {
  return new Promise((resolve) => {
    const scene = {
      preload() {
        load(this.load);
      },
      create() {
        resolve(this);
      },
    };
    const config = { width: SIDE, height: SIDE, audio: { noAudio: true }, banner: false };
    new Phaser.Game({ type: Phaser.WEBGL, ...config, scene });
  });
}

function nextPicture({ game }) {
  return new Promise((done) => game.events.once("postrender", () => done(pixelsOf(game.canvas))));
}

window.playInPhaser = async ({ folder, stem, animation, pivot, isAseprite, loose = folder }) => {
  const path = `${folder}/${stem}`;
  const { animations, meta } = await (await fetch(`${path}.json`)).json();
  const scene = await startPhaser((load) =>
    isAseprite
      ? load.aseprite("sheet", `${path}.png`, `${path}.aseprite.json`)
      : load.atlas("sheet", `${path}.png`, `${path}.json`),
  );
  const keys = animations[animation];
  if (isAseprite) {
    scene.anims.createFromAseprite("sheet");
  } else {
    const frames = keys.map((frame) => ({ key: "sheet", frame }));
    scene.anims.create({ key: animation, frames, frameRate: meta.fps });
  }
  const sprite = scene.add.sprite(SIDE / 2, SIDE / 2, "sheet").play(animation);
  sprite.anims.pause();
  const shown = [];
  for (const key of keys) {
    const error = await errorOf(await nextPicture(scene), `${loose}/${key}.png`, pivot);
    shown.push({ key, error });
    sprite.anims.nextFrame();
  }
  scene.game.destroy(true);
  return shown;
};

/** For a lamp at each offset from the middle, the offset of the centre of the sprite's brightness. */
window.lightInPhaser = async ({ folder, stem, frame, lamps }) => {
  const path = `${folder}/${stem}`;
  const files = { textureURL: `${path}.png`, normalMap: `${path}_normal.png` };
  const scene = await startPhaser((load) =>
    load.atlas({ key: "sheet", atlasURL: `${path}.json`, ...files }),
  );
  scene.add.sprite(SIDE / 2, SIDE / 2, "sheet", frame).setLighting(true);
  // It reaches so far that distance dims nothing: only normals can shift the light.
  const lamp = scene.lights.enable().setAmbientColor(0).addLight(0, 0, 1e4, 0xffffff, 1, 10);
  const centres = [];
  for (const [x, y] of lamps) {
    lamp.setPosition(SIDE / 2 + x, SIDE / 2 + y);
    const greens = (await nextPicture(scene)).filter((_, at) => at % 4 === 1);
    const sum = (weight) => greens.reduce((total, green, at) => total + green * weight(at), 0);
    const places = [(at) => at % SIDE, (at) => Math.floor(at / SIDE)];
    centres.push(places.map((place) => sum(place) / sum(() => 1) + 0.5 - SIDE / 2));
  }
  return centres;
};
