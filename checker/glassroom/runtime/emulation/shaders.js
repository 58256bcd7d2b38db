// Compiles and links as the emulated driver (devices/compiler.py) responds: it may rewrite a source or reject a link.
// Each compile and link is recorded as a driver request, and Python reruns the job if it has a new response.

import { DRAW_METHODS, GL } from "../recorder/types.js";

/** @import { Context, Hooks } from "../recorder/types.js" */
/** @import { Recorder } from "../recorder/recorder.js" */

export class ShaderEmulator {
  /** @type {WeakMap<object, unknown[]>} each shader's last compile request */
  #compileRequests = new WeakMap();
  /** @type {WeakMap<object, string[]>} each program's interleaved transform feedback varyings */
  #interleavedVaryings = new WeakMap();
  /** @type {WeakMap<object, {linkError: string | null, succeeded: boolean, samplers: Set<string>}>} */
  #linkResults = new WeakMap();
  /** @type {WeakSet<object>} */
  #samplerLocations = new WeakSet();
  #hasSuspendedDraws = false;
  /** @type {WeakMap<object, Map<string, number>>} each program's `bindAttribLocation` calls */
  #attributeBindings = new WeakMap();
  #recorder;
  #loopPattern;
  #writer;

  /** @param {Recorder} recorder */
  constructor(recorder) {
    this.#recorder = recorder;
    this.#loopPattern = recorder.job.loop_pattern === null ? null : new RegExp(recorder.job.loop_pattern);
    this.#writer = recorder.writer;
  }

  /** @param {object} location */
  isSampler = (location) => this.#samplerLocations.has(location);

  /** @returns {Hooks} */
  createHooks() {
    const maxLength = this.#recorder.job.max_shader_length;
    return [
      [
        maxLength === null ? [] : ["shaderSource"],
        (context, args, next) => {
          if (args[1]?.length > Number(maxLength))
            this.#recorder.abortRun(
              "too-large",
              `A shader source is longer than ${maxLength?.toLocaleString("en")} characters.`,
            );
          return next(context, args);
        },
      ],
      [
        ["compileShader"],
        (context, args, next) => this.#compileShader(context, args[0], () => next(context, args)),
      ],
      [
        ["linkProgram"],
        (context, args, next) => this.#linkProgram(context, args[0], () => next(context, args)),
      ],
      [DRAW_METHODS, (context, args, next) => (this.#hasSuspendedDraws ? undefined : next(context, args))],
      [
        ["getProgramInfoLog"],
        (context, args, next) => this.#linkResults.get(args[0])?.linkError ?? next(context, args),
      ],
      [
        ["transformFeedbackVaryings"],
        (context, args, next) => {
          next(context, args);
          this.#interleavedVaryings.set(
            args[0],
            args[2] === GL.INTERLEAVED_ATTRIBS ? Array.from(args[1], String) : [],
          );
        },
      ],
      [
        ["bindAttribLocation"],
        (context, args, next) => {
          next(context, args);
          const bindings = this.#attributeBindings.get(args[0]) ?? new Map();
          this.#attributeBindings.set(args[0], bindings.set(String(args[2]).toWellFormed(), args[1] >>> 0));
        },
      ],
      [
        ["getUniformLocation"],
        (context, args, next) => {
          const location = next(context, args);
          const name = String(args[1]).replace(/\[\d+\]$/, "");
          if (location && this.#linkResults.get(args[0])?.samplers.has(name))
            this.#samplerLocations.add(location);
          return location;
        },
      ],
    ];
  }

  /** @param {Context} context @param {WebGLShader} shader @param {() => void} compile */
  #compileShader({ raw, version, extensions }, shader, compile) {
    if (!(shader instanceof WebGLShader) || !raw.isShader(shader)) return compile();
    const source = (raw.getShaderSource(shader) ?? "").toWellFormed();
    const stage = raw.getShaderParameter(shader, GL.SHADER_TYPE) === GL.VERTEX_SHADER ? "vertex" : "fragment";
    const request = ["compile", version, [...extensions.keys()].sort(), stage, source];
    const response = this.#recorder.getDriverResponse(request);
    if (response) raw.shaderSource(shader, response);
    compile();
    if (response) raw.shaderSource(shader, source);
    const succeeded = Boolean(raw.getShaderParameter(shader, GL.COMPILE_STATUS));
    // A loop may never end until the driver has rewritten it, and would hang the GPU process.
    const suspendsDraws = succeeded && response === undefined && Boolean(this.#loopPattern?.test(source));
    this.#hasSuspendedDraws ||= suspendsDraws;
    this.#compileRequests.set(shader, request);
    const log = succeeded ? "" : (raw.getShaderInfoLog(shader) ?? "");
    const line = succeeded || response ? 0 : findPhysicalErrorLine(raw, shader, source);
    this.#writer.writeEvent("compile", {
      shader: this.#writer.getObjectId(shader),
      question: request,
      ok: succeeded,
      log,
      held: suspendsDraws,
      line,
    });
  }

  /** @param {Context} context @param {WebGLProgram} program @param {() => void} link */
  #linkProgram({ raw, version }, program, link) {
    if (!(program instanceof WebGLProgram) || !raw.isProgram(program)) return link();
    const shaders = raw.getAttachedShaders(program) ?? [];
    const requests = shaders.map((shader) => this.#compileRequests.get(shader));
    const [vertex, fragment] = ["vertex", "fragment"].map((stage) =>
      requests.find((candidate) => candidate?.[3] === stage),
    );
    const linkInputs = [
      this.#interleavedVaryings.get(program) ?? [],
      [...(this.#attributeBindings.get(program) ?? [])],
    ];
    const request = vertex && fragment ? ["link", vertex, fragment, ...linkInputs] : null;
    const { refusal: linkError = null, locations = {} } = this.#recorder.getDriverResponse(request) ?? {};
    for (const [name, location] of linkError ? [] : Object.entries(locations))
      raw.bindAttribLocation(program, location, name);
    if (linkError === null) link();
    else if (this.#linkResults.get(program)?.succeeded) {
      // A program that was never linked already behaves as one that failed. This one was linked, so a link
      // without one of its shaders is needed to invalidate it.
      const temporaryProgram = raw.createProgram(); // A deleted shader exists only while it is attached.
      raw.attachShader(temporaryProgram, shaders[0]);
      raw.detachShader(program, shaders[0]);
      link();
      raw.attachShader(program, shaders[0]);
      raw.deleteProgram(temporaryProgram);
    }
    const succeeded = Boolean(raw.getProgramParameter(program, GL.LINK_STATUS));
    const activeResources = succeeded
      ? listActiveResources(raw, version, program)
      : { uniforms: [], attributes: [], blocks: [] };
    const samplers = activeResources.uniforms.filter(({ type }) => isSamplerType(type));
    this.#linkResults.set(program, {
      linkError,
      succeeded,
      samplers: new Set(samplers.map(({ name }) => name)),
    });
    this.#writer.writeEvent("link", {
      program: this.#writer.getObjectId(program),
      shaders: shaders.map((shader) => this.#writer.getObjectId(shader)),
      question: request,
      ok: succeeded,
      log: succeeded ? "" : (linkError ?? raw.getProgramInfoLog(program) ?? ""),
      ...activeResources,
    });
  }
}

/** Returns the physical line of the first error if `source` has `#line` directives, and otherwise 0.
 * @param {WebGL2RenderingContext} raw @param {WebGLShader} shader @param {string} source */
function findPhysicalErrorLine(raw, shader, source) {
  const strippedSource = source.replace(/^[ \t]*#[ \t]*line\b[ \t\w]*/gm, "");
  const shaderCopy =
    strippedSource !== source && raw.createShader(raw.getShaderParameter(shader, GL.SHADER_TYPE));
  if (!shaderCopy) return 0;
  raw.shaderSource(shaderCopy, strippedSource);
  raw.compileShader(shaderCopy);
  const line = /ERROR: \d+:(\d+):/.exec(raw.getShaderInfoLog(shaderCopy) ?? "")?.[1];
  raw.deleteShader(shaderCopy);
  return Number(line ?? 0);
}

/** @param {number} type */
function isSamplerType(type) {
  return (
    (type >= GL.SAMPLER_2D && type <= GL.SAMPLER_2D_SHADOW) ||
    (type >= GL.SAMPLER_2D_ARRAY && type <= GL.SAMPLER_CUBE_SHADOW) ||
    (type >= GL.INT_SAMPLER_2D && type <= GL.UNSIGNED_INT_SAMPLER_2D_ARRAY)
  );
}

/** Returns the active uniforms, attributes and uniform blocks of a linked `program`.
 * @param {WebGL2RenderingContext} raw @param {number} version @param {WebGLProgram} program */
function listActiveResources(raw, version, program) {
  const listIndices = (/** @type {number} */ countParameter) => [
    ...Array(raw.getProgramParameter(program, countParameter)).keys(),
  ];
  const toPlainObject = (/** @type {WebGLActiveInfo | null} */ info) => ({
    name: info?.name.replace(/\[0\]$/, "") ?? "",
    type: info?.type ?? 0,
    size: info?.size ?? 0,
  });
  const blocks = version === 1 ? [] : listIndices(GL.ACTIVE_UNIFORM_BLOCKS);
  const uniformIndices = listIndices(GL.ACTIVE_UNIFORMS);
  const blockIndices = blocks.length
    ? raw.getActiveUniforms(program, uniformIndices, GL.UNIFORM_BLOCK_INDEX)
    : [];
  return {
    uniforms: uniformIndices
      .filter((i) => !(blockIndices[i] >= 0))
      .map((i) => toPlainObject(raw.getActiveUniform(program, i))),
    attributes: listIndices(GL.ACTIVE_ATTRIBUTES)
      .map((i) => toPlainObject(raw.getActiveAttrib(program, i)))
      .map((info) => ({ ...info, location: raw.getAttribLocation(program, info.name) })),
    blocks: blocks.map((i) => ({
      name: raw.getActiveUniformBlockName(program, i) ?? "",
      type: 0,
      size: raw.getActiveUniformBlockParameter(program, i, GL.UNIFORM_BLOCK_DATA_SIZE) ?? 0,
    })),
  };
}
