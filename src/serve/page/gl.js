// The plumbing of WebGL 2.

/** @import {Picture, Sampled} from "./api.js" */

export const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("canvas"));
export const gl = /** @type {WebGL2RenderingContext} */ (
  canvas.getContext("webgl2", { alpha: false })
);

export class Program {
  /** @param {string} vertex @param {string} fragment */
  constructor(vertex, fragment) {
    this.program = gl.createProgram();
    /** @type {[number, string][]} */
    const stages = [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ];
    const logs = stages.map(([type, text]) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${text}`);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      return gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error([...logs, gl.getProgramInfoLog(this.program)].join("\n"));
    }
    /** @type {Map<string, {type: number, location: WebGLUniformLocation | null}>} */
    this.uniforms = new Map();
    for (let index = 0; index < gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS); index++) {
      const { name, type } = /** @type {WebGLActiveInfo} */ (
        gl.getActiveUniform(this.program, index)
      );
      this.uniforms.set(name.replace("[0]", ""), {
        type,
        location: gl.getUniformLocation(this.program, name),
      });
    }
  }

  /** Draws with it from now on, and sets those of the uniforms that it has.
   * @param {Record<string, number | boolean | number[]>} values */
  use(values) {
    gl.useProgram(this.program);
    for (const [name, value] of Object.entries(values)) {
      const uniform = this.uniforms.get(name);
      if (!uniform) continue;
      const { type, location } = uniform;
      const numbers = [value].flat().map(Number);
      if (type === gl.FLOAT) gl.uniform1fv(location, numbers);
      else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, numbers);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, numbers);
      else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, numbers);
      else if (type === gl.FLOAT_MAT3x2) gl.uniformMatrix3x2fv(location, false, numbers);
      else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, numbers);
      else gl.uniform1iv(location, numbers);
    }
  }
}

/** @type {(target: number, bytes: ArrayBufferView) => WebGLBuffer} */
export function buffer(target, bytes) {
  const made = gl.createBuffer();
  gl.bindBuffer(target, made);
  gl.bufferData(target, bytes, gl.STATIC_DRAW);
  return made;
}

/** Its pixels have one, three or four bytes.
 * @type {(picture: Picture, bytes: Uint8Array) => WebGLTexture} */
export function texture({ width, height, isSrgb }, bytes) {
  // Only sRGB with alpha can have mipmaps made for it.
  const channels = bytes.length / (width * height);
  const pixels = channels === 4 ? bytes : new Uint8Array(4 * width * height).fill(255);
  for (let pixel = 0; channels < 4 && pixel < width * height; pixel++) {
    for (let channel = 0; channel < channels; channel++)
      pixels[4 * pixel + channel] = bytes[channels * pixel + channel];
  }
  const made = gl.createTexture();
  gl.activeTexture(gl.TEXTURE0);
  gl.bindTexture(gl.TEXTURE_2D, made);
  gl.texImage2D(
    gl.TEXTURE_2D,
    0,
    isSrgb ? gl.SRGB8_ALPHA8 : gl.RGBA8,
    width,
    height,
    0,
    gl.RGBA,
    gl.UNSIGNED_BYTE,
    pixels,
  );
  gl.generateMipmap(gl.TEXTURE_2D);
  return made;
}

/** @type {Map<string, WebGLSampler>} */
const samplers = new Map();

/** @type {(sampled: Sampled) => WebGLSampler} */
export function sampler({ wraps, isBlocky }) {
  const name = `${wraps} ${isBlocky}`;
  const known = samplers.get(name);
  if (known) return known;
  /** @type {Record<string, number>} */
  const modes = { Clamp: gl.CLAMP_TO_EDGE, Repeat: gl.REPEAT, Mirror: gl.MIRRORED_REPEAT };
  const made = gl.createSampler();
  gl.samplerParameteri(made, gl.TEXTURE_WRAP_S, modes[wraps[0]]);
  gl.samplerParameteri(made, gl.TEXTURE_WRAP_T, modes[wraps[1]]);
  gl.samplerParameteri(made, gl.TEXTURE_MAG_FILTER, isBlocky ? gl.NEAREST : gl.LINEAR);
  gl.samplerParameteri(made, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  const anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
  if (anisotropy && !isBlocky) gl.samplerParameterf(made, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, 4);
  samplers.set(name, made);
  return made;
}

/** A square to draw into. Without a format of colour, its depths are read as shadows. */
export class Target {
  /** @param {number} side @param {number} [colorFormat] */
  constructor(side, colorFormat) {
    this.side = side;
    this.framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    if (colorFormat) this.attach(gl.COLOR_ATTACHMENT0, colorFormat);
    this.depths = this.attach(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.bindTexture(gl.TEXTURE_2D, null);
  }

  /** @param {number} attachment @param {number} format */
  attach(attachment, format) {
    const made = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, made);
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, this.side, this.side);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, made, 0);
    return made;
  }

  /** Clears it, and draws into it from now on. */
  begin() {
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    gl.viewport(0, 0, this.side, this.side);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }
}
