// GLSL. Light is linear until `display`.

export const VERTEX = `
layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec2 inUv;
layout(location = 3) in vec4 inTangent;
layout(location = 4) in vec4 inColor;
layout(location = 5) in float inSnow;
layout(location = 6) in mat3x4 rows;
uniform mat4 matrix;
uniform float nudge;
out vec3 position, normal, tangent;
out vec2 uv;
out vec4 tint;
out float snow;
void main() {
  position = vec4(inPosition, 1.0) * rows;
  mat3 turn = transpose(mat3(rows));
  normal = mat3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1])) * inNormal;
  tangent = turn * inTangent.xyz;
  uv = inUv;
  tint = inColor;
  snow = inSnow;
  gl_Position = matrix * vec4(position, 1.0);
  gl_Position.z -= nudge;
}`;

const SURFACE = `
in vec3 position, normal, tangent;
in vec2 uv;
in vec4 tint;
in float snow;
uniform sampler2D colorMap, normalMap, occlusionMap, roughnessMap, emissionMap;
uniform bool hasMap[5];
uniform mat3x2 uvTransforms[5];
uniform vec4 color;
uniform float cutoff;
out vec4 result;
vec2 place(int map) { return uvTransforms[map] * vec3(uv, 1.0); }
vec4 base() { return color * tint * (hasMap[0] ? texture(colorMap, place(0)) : vec4(1.0)); }
// The face's own normal, towards the viewer.
vec3 facing() { return normalize(cross(dFdx(position), dFdy(position))); }`;

const AIR = `
const vec3 HORIZON = vec3(0.6, 0.72, 0.86), ZENITH = vec3(0.11, 0.27, 0.62), SUNLIGHT = vec3(1.25, 1.14, 0.98);
uniform vec3 sun;
vec3 sky(vec3 way) { return mix(HORIZON, ZENITH, sqrt(abs(way.y))); }
vec3 display(vec3 light) {
  light = mix(light, 1.0 - 0.3 * exp((0.7 - light) / 0.3), step(0.7, light));
  return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}`;

export const SHADOW = `${SURFACE}
void main() {
  if (cutoff > 0.0 && base().a < cutoff) discard;
  result = vec4(1.0);
}`;

/** A point, and 1 more than its slope in degrees. */
export const PICK = `${SURFACE}
void main() { result = vec4(position, 1.0 + degrees(acos(min(abs(facing().y), 1.0)))); }`;

export const WIRE = `${SURFACE}
void main() { result = vec4(0.05, 0.07, 0.1, 0.4); }`;

export const SHADED = `${SURFACE}${AIR}
uniform vec3 emission, eye, origin;
uniform float roughness, deepest, gridStep, contourStep;
uniform bool isMetal, isClear, isUnlit;
uniform int colouring;
uniform highp sampler2DShadow nearShadow, farShadow;
uniform mat4 shadowMatrices[2];
uniform vec2 shadowTexels;

vec3 bent(vec3 face) {
  vec3 n = dot(normal, normal) > 0.0 ? normalize(normal) : face;
  // A model has no tangents. It shows from both sides, and its picture lies as its UVs run.
  bool isModel = dot(tangent, tangent) == 0.0;
  if (isModel && dot(n, face) < 0.0) n = -n;
  vec2 own = place(1), dx = dFdx(own), dy = dFdy(own);
  vec3 px = dFdx(position), py = dFdy(position);
  if (!hasMap[1]) return n;
  float side = sign(dx.x * dy.y - dx.y * dy.x);
  vec3 right = isModel ? (px * dy.y - py * dx.y) * side : tangent;
  vec3 up = isModel ? (px * dy.x - py * dx.x) * side : cross(n, tangent);
  if (dot(right, right) * dot(up, up) == 0.0) return n;
  return normalize(mat3(normalize(right), normalize(up), n) * (texture(normalMap, own).xyz * 2.0 - 1.0));
}

float lit(highp sampler2DShadow map, vec3 at) {
  float texel = 0.75 / float(textureSize(map, 0).x), sum = 0.0;
  for (int corner = 0; corner < 4; corner++) {
    sum += textureLod(map, at + vec3(vec2(corner & 1, corner >> 1) * 2.0 - 1.0, 0.0) * texel, 0.0);
  }
  return sum / 4.0;
}

float sunlit(vec3 face) {
  vec3 off = 1.5 * (face * sign(dot(face, sun)) + sun);
  vec3 near = (shadowMatrices[0] * vec4(position + off * shadowTexels.x, 1.0)).xyz;
  vec3 far = (shadowMatrices[1] * vec4(position + off * shadowTexels.y, 1.0)).xyz;
  float share = smoothstep(0.85, 0.99, max(abs(near.x), abs(near.y)));
  return mix(lit(nearShadow, near * 0.5 + 0.5), lit(farShadow, far * 0.5 + 0.5), share);
}

// The colours of the legend, from 0 to 1.
vec3 ramp(float share) {
  vec3 stops[5] = vec3[](vec3(68, 1, 84), vec3(59, 82, 139), vec3(33, 145, 140), vec3(94, 201, 98), vec3(253, 231, 37));
  float at = clamp(share, 0.0, 0.9999) * 4.0;
  return mix(stops[int(at)], stops[int(at) + 1], fract(at)) / 255.0;
}

// 1 on a line at each whole value. Lines that would crowd fade out.
float line(float value) {
  float width = fwidth(value);
  return clamp(1.0 - abs(fract(value + 0.5) - 0.5) / max(width, 1e-6), 0.0, 1.0) * step(1e-5, width) * smoothstep(0.5, 0.2, width);
}

void main() {
  vec4 own = base();
  vec3 face = facing(), n = bent(face);
  float rough = max(roughness * (hasMap[3] ? texture(roughnessMap, place(3)).g : 1.0), 0.12);
  float open = hasMap[2] ? texture(occlusionMap, place(2)).r : 1.0;
  vec3 glow = emission * (hasMap[4] ? texture(emissionMap, place(4)).rgb : vec3(1.0));
  vec3 view = normalize(eye - position), halfway = normalize(view + sun);
  vec3 direct = SUNLIGHT * max(dot(n, sun), 0.0) * sunlit(face);
  vec3 ambient = mix(vec3(0.26, 0.28, 0.32), vec3(0.3, 0.39, 0.56), n.y * 0.5 + 0.5) * open;
  // GGX, with the visibility term of Kelemen and Szirmay-Kalos.
  float a2 = pow(rough, 4.0), nh = max(dot(n, halfway), 0.0), d = nh * nh * (a2 - 1.0) + 1.0;
  vec3 f0 = isMetal ? own.rgb : vec3(0.04);
  vec3 fresnel = f0 + (1.0 - f0) * pow(1.0 - clamp(dot(n, view), 0.0, 1.0), 5.0) * pow(1.0 - rough, 2.0);
  vec3 gloss = f0 * direct * a2 / (4.0 * d * d * max(pow(dot(view, halfway), 2.0), 0.1));
  vec3 mirrored = fresnel * sky(reflect(-view, n)) * open * (isMetal ? 1.0 : 1.0 - rough);
  vec3 light = (isMetal ? vec3(0.0) : own.rgb * (direct + ambient)) + gloss + mirrored + glow;
  vec3 shown = display(isUnlit ? own.rgb : light);
  float shape = 0.7 + 0.3 * dot(n, sun);
  if (colouring == 1) shown = (snow > 0.0 ? ramp(snow / deepest) : vec3(0.6)) * shape;
  if (colouring == 2) shown = ramp(degrees(acos(min(abs(face.y), 1.0))) / 60.0) * shape;
  if (colouring == 3) shown = vec3(0.35, 0.8, 0.55) * (0.6 + 0.4 * dot(face, sun));
  if (gridStep > 0.0) {
    vec2 grid = (position.xz + mod(origin.xz, gridStep)) / gridStep;
    shown = mix(shown, vec3(0.45, 0.22, 0.05), 0.35 * line(position.y / contourStep) + 0.4 * line(position.y / contourStep / 5.0));
    shown = mix(shown, vec3(0.05, 0.15, 0.35), 0.5 * max(line(grid.x), line(grid.y)));
  }
  if (own.a < cutoff) discard;
  result = vec4(shown, isClear ? 0.55 + 0.45 * fresnel.g : own.a);
}`;

export const SKY_VERTEX = `
uniform vec3 forward, right, up;
out vec3 way;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  way = forward + right * corner.x + up * corner.y;
  gl_Position = vec4(corner, 0.0, 1.0);
}`;

export const SKY = `${AIR}
in vec3 way;
out vec4 result;
void main() {
  vec3 unit = normalize(way);
  float near = max(dot(unit, sun), 0.0);
  result = vec4(display(sky(unit) + SUNLIGHT * (0.25 * pow(near, 60.0) + 4.0 * smoothstep(0.9997, 0.9999, near))), 1.0);
}`;
