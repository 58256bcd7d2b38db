// The order of the hooks. A WebGL call enters them from first to last, and then reaches the browser. A hook that
// does not call `next` hides the call from every later hook.
//
// These are the constraints, which tests/runtime/hook_order.test.js reads and checks. Hooks that no constraint
// relates handle different methods or `getParameter` names, or do not depend on each other's effects.
//
// finalState < captureBeforeLoss, contextLoss, frameSkipper:
//   It suppresses `loseContext` in the simulated unload handlers. No screenshot is due then, and no loss event
//   would arrive.
// parallelCompile < shaders:
//   `shaders` skips a link that the device rejects, and that link must still be pending until the next frame.
// limits < uploads, framebuffers, compressedTextures, drawingBuffer, shaders:
//   A call that exceeds a limit has no effect, so its data, storage, attachment or binding must not be tracked.
// uploads < compressedTextures:
//   An emulated format is uploaded through `context.raw`, and its digest would not be recorded.
// framebuffers < drawingBuffer:
//   A draw call or a read that the device rejects must not count as one.
// drawingBuffer < frameSkipper:
//   A frame's first draw call clears the drawing buffer, which updates the count that decides whether to skip it.
// drawingBuffer < shaders:
//   `shaders` drops draw calls while it awaits a driver response. They must still count, as the frame schedule
//   depends on whether the program has drawn.
// framebuffers, drawingBuffer, frameSkipper, depthBits, shaders < provokingVertex, multiDraw:
// textureOverrides, mipTestTextures < provokingVertex, multiDraw:
//   Those two replace a draw call with their own calls on `context.raw`, which no hook sees.
// provokingVertex < multiDraw:
//   It reports a multi-draw call with the first-vertex convention as unsupported.

import {
  createCompressedExtensions,
  createCompressedTextureHooks,
} from "../emulation/compressed_textures.js";
import { createDepthHooks } from "../emulation/depth_bits.js";
import { createExtensionHooks } from "../emulation/extensions.js";
import { createFramebufferHooks } from "../emulation/framebuffers.js";
import { createLimitHooks } from "../emulation/limits.js";
import { createMipTestHooks } from "../emulation/mip_test_textures.js";
import { createMultiDrawHooks, multiDrawPrototype } from "../emulation/multi_draw.js";
import { createProvokingVertexHooks, provokingVertexPrototype } from "../emulation/provoking_vertex.js";
import { createTextureOverrideHooks } from "../emulation/texture_overrides.js";
import { createTraitHooks } from "../emulation/traits.js";
import { createFenceHooks } from "../time/fences.js";
import { createParallelCompileHooks, parallelCompilePrototype } from "../time/parallel_compile.js";
import { createContextHooks } from "./contexts.js";
import { createDrawingBufferHooks } from "./drawing_buffer.js";
import { createUploadHooks } from "./uploads.js";

/** @import { Session } from "./session.js" */
/** @import { Hooks } from "./types.js" */

/** @type {Record<string, (session: Session) => Hooks>} outermost first */
export const HOOK_FACTORIES = {
  errors: ({ recorder }) => [[["getError"], (context) => recorder.popError(context)]],
  contexts: ({ writer }) => createContextHooks(writer),
  extensions: ({ recorder, job }) =>
    createExtensionHooks(
      recorder,
      {
        KHR_parallel_shader_compile: parallelCompilePrototype,
        WEBGL_provoking_vertex: provokingVertexPrototype,
      },
      { ...createCompressedExtensions(job), WEBGL_multi_draw: multiDrawPrototype },
    ),
  finalState: ({ finalState }) => finalState.createHooks(),
  captureBeforeLoss: (session) => session.createCaptureBeforeLossHooks(),
  contextLoss: ({ contextLoss }) => contextLoss.createHooks(),
  fences: ({ recorder, loadTracker }) => createFenceHooks(recorder, (work) => loadTracker.addPending(work)),
  traits: ({ job }) => createTraitHooks(job),
  parallelCompile: ({ recorder }) => createParallelCompileHooks(recorder),
  limits: ({ recorder, shaders }) => createLimitHooks(recorder, shaders.isSampler),
  uploads: ({ recorder, shaders }) => createUploadHooks(recorder, shaders.isSampler),
  framebuffers: ({ recorder }) => createFramebufferHooks(recorder),
  compressedTextures: ({ recorder }) => createCompressedTextureHooks(recorder),
  drawingBuffer: ({ recorder }) => createDrawingBufferHooks(recorder),
  frameSkipper: ({ recorder }) => recorder.frameSkipper.createHooks(),
  depthBits: ({ job }) => createDepthHooks(job.device.depth_bits),
  shaders: ({ shaders }) => shaders.createHooks(),
  textureOverrides: ({ recorder }) => createTextureOverrideHooks(recorder),
  mipTestTextures: ({ recorder }) => createMipTestHooks(recorder),
  provokingVertex: ({ recorder }) => createProvokingVertexHooks(recorder),
  multiDraw: ({ recorder }) => createMultiDrawHooks(recorder),
};
