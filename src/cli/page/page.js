/** Each direction's frames, from a sheet's TexturePacker or Aseprite description. */
function clipsOf({ frames, animations, meta }) {
  const tagged = (meta.frameTags ?? []).map(({ from, to }) =>
    Object.values(frames).slice(from, to + 1),
  );
  const listed = Object.values(animations ?? {}).map((keys) => keys.map((key) => frames[key]));
  return [...listed, ...tagged]
    .map((clip) => clip.filter(Boolean))
    .filter((clip) => clip.length > 1);
}

function play(picture, clip, milliseconds) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [clip[0].sourceSize.w, clip[0].sourceSize.h];
  const pen = canvas.getContext("2d");
  let step = 0;
  const draw = () => {
    const { frame, spriteSourceSize: crop } = clip[step++ % clip.length];
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(picture, frame.x, frame.y, frame.w, frame.h, crop.x, crop.y, crop.w, crop.h);
  };
  draw();
  setInterval(draw, milliseconds);
  picture.before(canvas);
}

addEventListener("load", () => {
  for (const figure of document.querySelectorAll("figure[data-sheet]")) {
    const sheet = JSON.parse(figure.dataset.sheet);
    for (const clip of sheet ? clipsOf(sheet) : []) {
      play(figure.querySelector("img"), clip, clip[0].duration ?? 1000 / sheet.meta.fps);
    }
  }
});
