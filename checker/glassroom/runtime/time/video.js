// Video on the virtual clock. The native playback rate is 0, and the runtime seeks after each frame.

import { interceptAccessor, interceptMethod } from "../recorder/wrappers.js";
import { waitForEvent, waitForNextTask, waitUntil, waitWithTimeout } from "./real_time.js";

/** @import { VirtualClock } from "./clock.js" */
/**
 * @typedef {object} Playback
 * @property {number} rate The playback rate that the program set.
 * @property {number} position In seconds.
 * @property {number | null} lastUpdateTime The virtual time of `position`, or null if the video was not playing.
 * @property {boolean} isSeeking Whether the runtime is seeking, which the program must not observe.
 * @property {boolean} hasTimedOut
 */

const SEEK_EVENT_TYPES = ["seeking", "seeked", "waiting", "canplay", "canplaythrough", "playing"];

/** @param {VirtualClock} clock
 * @returns {() => Promise<boolean>} advances every video to the clock, and returns whether any was still loading */
export function watchVideos(clock) {
  /** @type {Map<HTMLVideoElement, Playback>} */
  const playbacks = new Map();
  const mediaPrototype = HTMLMediaElement.prototype;
  const { playbackRate, currentTime } = Object.getOwnPropertyDescriptors(mediaPrototype);

  /** @param {unknown} video */
  const registerVideo = (video) => {
    if (!(video instanceof HTMLVideoElement) || playbacks.has(video)) return;
    const playback = {
      rate: video.playbackRate,
      position: 0,
      lastUpdateTime: null,
      isSeeking: false,
      hasTimedOut: false,
    };
    playbacks.set(video, playback);
    const zeroNativeRate = () => video.srcObject || playbackRate.set?.call(video, 0);
    video.addEventListener("loadstart", zeroNativeRate, true);
    video.addEventListener(
      "emptied",
      () => Object.assign(playback, { position: 0, lastUpdateTime: null }),
      true,
    );
    for (const type of [...SEEK_EVENT_TYPES, "ratechange"]) {
      const isCausedByRuntime = () => playback.isSeeking || type === "ratechange";
      video.addEventListener(type, (event) => isCausedByRuntime() && event.stopImmediatePropagation(), true);
    }
    zeroNativeRate();
  };
  for (const name of ["createElement", "createElementNS"]) {
    interceptMethod(Document.prototype, name, (native, self, args) => {
      const element = Reflect.apply(native, self, args);
      registerVideo(element);
      return element;
    });
  }
  addEventListener("loadstart", (event) => registerVideo(event.target), true);
  interceptAccessor(
    mediaPrototype,
    "playbackRate",
    "get",
    (native, self) => playbacks.get(self)?.rate ?? native.call(self),
  );
  interceptAccessor(mediaPrototype, "playbackRate", "set", (native, self, [rate]) => {
    const playback = playbacks.get(self);
    if (playback) playback.rate = Number(rate);
    else native.call(self, rate);
  });
  interceptAccessor(mediaPrototype, "currentTime", "set", (native, self, [time]) => {
    native.call(self, time);
    Object.assign(playbacks.get(self) ?? {}, { position: Number(time), lastUpdateTime: null });
  });

  interceptMethod(HTMLVideoElement.prototype, "requestVideoFrameCallback", (_, video, [callback]) =>
    clock.requestFrame((now) => {
      const { videoWidth: width, videoHeight: height, currentTime: mediaTime } = video;
      const presentedFrames = Math.round(now * 0.06);
      if (video.readyState < video.HAVE_CURRENT_DATA) video.requestVideoFrameCallback(callback);
      else
        callback(now, {
          width,
          height,
          mediaTime,
          presentedFrames,
          presentationTime: now,
          expectedDisplayTime: now,
        });
    }),
  );
  interceptMethod(HTMLVideoElement.prototype, "cancelVideoFrameCallback", (_, __, [id]) =>
    clock.cancelFrame(id),
  );

  /** @param {HTMLVideoElement} video */
  const isBusy = (video) =>
    video.seeking ||
    (!video.error &&
      video.networkState === video.NETWORK_LOADING &&
      video.readyState < video.HAVE_ENOUGH_DATA);

  /** @param {HTMLVideoElement} video @param {Playback} playback */
  const advanceVideo = async (video, playback) => {
    const isPlaying = !video.paused && video.readyState >= video.HAVE_CURRENT_DATA && video.duration > 0;
    const elapsedSeconds = isPlaying
      ? ((clock.now - (playback.lastUpdateTime ?? clock.now)) / 1000) * playback.rate
      : 0;
    playback.lastUpdateTime = isPlaying ? clock.now : null;
    if (!elapsedSeconds) return;
    const position = playback.position + elapsedSeconds;
    playback.position = video.loop ? position % video.duration : Math.min(position, video.duration);
    playback.isSeeking = true;
    currentTime.set?.call(video, playback.position);
    await waitWithTimeout(waitForEvent(video, ["timeupdate", "error", "emptied"]));
    await waitUntil(() => !isBusy(video));
    await waitForNextTask();
    playback.isSeeking = false;
  };

  return async () => {
    let wasBusy = false;
    for (const video of document.querySelectorAll("video")) registerVideo(video);
    for (const [video, playback] of playbacks) {
      if (video.srcObject || playback.hasTimedOut) continue;
      wasBusy ||= isBusy(video);
      playback.hasTimedOut = !(await waitUntil(() => !isBusy(video)));
      await advanceVideo(video, playback);
    }
    return wasBusy;
  };
}
