// Writes a recording as a stream of binary chunks. recording/format.py reads it and documents the layout.
// Event kinds and their field names are a stored format.

const FORMAT_VERSION = 1;
const OBJECT_IDS_PER_REALM = 100_000_000;
const FLUSH_VALUE_COUNT = 1 << 17;
const MAX_ARGUMENTS = 16;
const MAX_SCANNED_ELEMENTS = 4096;
const VALUE_TAG = { int: 0, float: 1, boolean: 2, null: 3, undefined: 4, string: 5, object: 6, array: 7 };
const ARRAY_FLAG = { notANumber: 1, allZero: 2, nested: 4 };

const encoder = new TextEncoder();
const scratchFloat = new Float32Array(1);
const scratchFloatBits = new Uint32Array(scratchFloat.buffer);
const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);
const getTypedArrayName = /** @type {() => string | undefined} */ (
  Object.getOwnPropertyDescriptor(typedArrayPrototype, Symbol.toStringTag)?.get
);

/** Returns `digest` combined with the 32-bit `value`. @param {number} digest @param {number} value */
export function updateDigest(digest, value) {
  return (Math.imul(digest ^ value, 16777619) ^ (digest >>> 15)) + 1;
}

/** A JSON replacer: lone surrogates have no UTF-8 encoding. @param {string} _key @param {unknown} value */
function replaceLoneSurrogates(_key, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}

export class RecordingWriter {
  /** The index of the current call among the calls of all realms, as predicted by the realm schedule. */
  callIndex = 0;
  /** The number of calls that this realm has written. */
  callCount = 0;
  /** @type {Map<number, number>} `callIndex` by `callCount`, wherever this realm resumes in the schedule */
  #resumeIndices = new Map();
  /** While true, calls and events are discarded. */
  isPaused = false;
  /** @type {Map<string, number>} */
  #stringIndices = new Map();
  /** @type {WeakMap<object, number>} */
  #objectIds = new WeakMap();
  #lastObjectId = 0;
  #chunk = RecordingWriter.#createChunk();
  #values = new Float64Array(1024);
  #tags = new Uint8Array(1024);
  #valueCount = 0;
  #sink;

  /** @param {(chunk: ArrayBuffer) => void} sink @param {[realmId: number, callCount: number][]} realmSchedule */
  constructor(sink, realmId = 0, realmSchedule = []) {
    this.#sink = sink;
    this.realmId = realmId;
    this.#lastObjectId = realmId * OBJECT_IDS_PER_REALM;
    let [localCount, totalCount] = [0, 0];
    for (const [scheduledRealmId, callCount] of realmSchedule) {
      if (scheduledRealmId === realmId) this.#resumeIndices.set(localCount, totalCount);
      localCount += scheduledRealmId === realmId ? callCount : 0;
      totalCount += callCount;
    }
    this.callIndex = this.#resumeIndices.get(0) ?? 0;
  }

  /** Returns the chunks that terminate the recording of a run that could not write its own end event.
   * @param {string} status @param {string} detail */
  static createAbortChunks(status, detail) {
    /** @type {ArrayBuffer[]} */
    const chunks = [];
    const writer = new RecordingWriter((chunk) => chunks.push(chunk));
    writer.writeEvent("end", { status, detail, waiting: false });
    writer.flush();
    return chunks;
  }

  static #createChunk() {
    return {
      strings: /** @type {string[]} */ ([]),
      events: /** @type {object[]} */ ([]),
      blobs: /** @type {Uint8Array[]} */ ([]),
      arrays: /** @type {number[]} */ ([]),
      calls: /** @type {number[]} */ ([]),
    };
  }

  /** @param {string} text @returns {number} its index in the string table */
  internString(text) {
    let index = this.#stringIndices.get(text);
    if (index === undefined) {
      index = this.#stringIndices.size;
      this.#stringIndices.set(text, index);
      this.#chunk.strings.push(text);
    }
    return index;
  }

  /** @param {object} object @returns {number} */
  getObjectId(object) {
    let id = this.#objectIds.get(object);
    if (id === undefined) {
      id = ++this.#lastObjectId;
      this.#objectIds.set(object, id);
    }
    return id;
  }

  /**
   * @param {number} nameIndex the method name's index in the string table
   * @param {number} contextId
   * @param {string} stack "" if none was captured
   * @param {unknown[]} args
   * @param {unknown} result
   */
  writeCall(nameIndex, contextId, stack, args, result) {
    if (this.isPaused) return;
    const argumentCount = Math.min(args.length, MAX_ARGUMENTS);
    for (let i = 0; i < argumentCount; i++) this.#writeValue(args[i]);
    this.#writeValue(result);
    this.#chunk.calls.push(
      nameIndex,
      stack ? this.internString(stack) + 1 : 0,
      contextId * 256 + argumentCount,
    );
    this.callIndex = this.#resumeIndices.get(++this.callCount) ?? this.callIndex + 1;
    if (this.#valueCount > FLUSH_VALUE_COUNT) this.flush();
  }

  /** Records anything other than a call. An event with a `blob` is flushed immediately.
   * @param {string} kind @param {object} fields @param {Uint8Array} [blob] */
  writeEvent(kind, fields, blob) {
    if (this.isPaused) return;
    this.#chunk.events.push({
      kind,
      at: this.callCount,
      ...fields,
      ...(blob && { blob: this.#chunk.blobs.length }),
    });
    if (blob) {
      this.#chunk.blobs.push(blob);
      this.flush();
    }
  }

  /** @param {any} value */
  #writeValue(value) {
    let tag = VALUE_TAG.object;
    let encoded = 0;
    if (typeof value === "number") {
      tag = Number.isSafeInteger(value) ? VALUE_TAG.int : VALUE_TAG.float;
      encoded = value;
    } else if (typeof value === "boolean") {
      tag = VALUE_TAG.boolean;
      encoded = Number(value);
    } else if (value === null || value === undefined) {
      tag = value === null ? VALUE_TAG.null : VALUE_TAG.undefined;
    } else if (typeof value !== "object") {
      tag = VALUE_TAG.string;
      encoded = this.internString(String(value));
    } else if (ArrayBuffer.isView(value) || Array.isArray(value) || value instanceof ArrayBuffer) {
      tag = VALUE_TAG.array;
      encoded = this.#writeArraySummary(value);
    } else {
      encoded = this.getObjectId(value);
    }
    if (this.#valueCount === this.#values.length) this.#growBuffers();
    this.#tags[this.#valueCount] = tag;
    this.#values[this.#valueCount++] = encoded;
  }

  #growBuffers() {
    const [values, tags] = [this.#values, this.#tags];
    this.#values = new Float64Array(values.length * 4);
    this.#tags = new Uint8Array(tags.length * 4);
    this.#values.set(values);
    this.#tags.set(tags);
  }

  /** Records the type and length of `array`, and the flags and digest of its first MAX_SCANNED_ELEMENTS.
   * @param {any} array @returns {number} the summary's index in this chunk */
  #writeArraySummary(array) {
    const typeName = Array.isArray(array) ? "Array" : (getTypedArrayName.call(array) ?? "ArrayBuffer");
    const length = typeName === "ArrayBuffer" ? array.byteLength : array.length;
    const scanCount = typeName === "ArrayBuffer" ? 0 : Math.min(length, MAX_SCANNED_ELEMENTS);
    let flags = scanCount && scanCount === length ? ARRAY_FLAG.allZero : 0;
    let digest = 0;
    for (let i = 0; i < scanCount; i++) {
      const element = array[i];
      if (element !== 0) flags &= ~ARRAY_FLAG.allZero;
      if (typeof element === "object" && element !== null) flags |= ARRAY_FLAG.nested;
      else if (element === undefined || Number.isNaN(element)) flags |= ARRAY_FLAG.notANumber;
      scratchFloat[0] = typeof element === "number" ? element : 0;
      digest = updateDigest(digest, Number.isInteger(element) ? element : scratchFloatBits[0]);
    }
    return this.#chunk.arrays.push(this.internString(typeName), flags, length, digest) / 4 - 1;
  }

  flush() {
    const { strings, events, blobs, arrays, calls } = this.#chunk;
    if (!events.length && !calls.length) return;
    const counts = { values: this.#valueCount, arrays: arrays.length / 4, calls: calls.length / 3 };
    const fields = {
      version: FORMAT_VERSION,
      realm: this.realmId,
      strings,
      notes: events,
      ...counts,
      blobs: blobs.map((blob) => blob.length),
    };
    const header = encoder.encode(JSON.stringify(fields, replaceLoneSurrogates));
    const body = [
      this.#values.subarray(0, this.#valueCount),
      new Uint32Array(arrays),
      new Uint32Array(calls),
      this.#tags.subarray(0, this.#valueCount),
      ...blobs,
    ];
    const bodySize = body.reduce((sum, part) => sum + part.byteLength, 0);
    const chunk = new Uint8Array(8 + header.length + bodySize);
    let offset = 0;
    for (const part of [new Uint32Array([header.length, bodySize]), header, ...body]) {
      chunk.set(new Uint8Array(part.buffer, part.byteOffset, part.byteLength), offset);
      offset += part.byteLength;
    }
    this.#chunk = RecordingWriter.#createChunk();
    this.#valueCount = 0;
    this.#sink(chunk.buffer);
  }
}
