"""Memoized replay must give the same results as a full replay, and must skip repeated calls."""

import math
import random
import tracemalloc

import pytest

from glassroom.analysis.rule_engine import apply_rules
from glassroom.gl import frame_sampling, memoized_replay
from glassroom.gl.enums import GL
from glassroom.gl.events import DrawEvent
from glassroom.gl.memoized_replay import MemoizedReplayer
from glassroom.gl.replay import Replay
from glassroom.recording import Array
from tests.support.recording_builder import RecordingBuilder

FLOATS, ZEROS = Array("Float32Array", 0, 16, 1), Array("Float32Array", 2, 16, 0)
TRIANGLE = "drawArrays", GL.TRIANGLES, 0, 3


def make_tex_image_call(size):
    return "texImage2D", GL.TEXTURE_2D, 0, GL.RGBA, size, size, 0, GL.RGBA, GL.UNSIGNED_BYTE, None


class Scene:
    """Two objects of each type, all valid for drawing."""

    def __init__(self, builder, context=0):
        self.builder, self.context = builder, context
        builder.open_context(context)
        self.programs = [builder.create_object("createProgram") for _ in range(2)]
        self.textures, self.buffers, self.arrays, self.framebuffers, self.samplers = (
            [builder.create_object(f"create{kind}") for _ in range(2)]
            for kind in ("Texture", "Buffer", "VertexArray", "Framebuffer", "Sampler")
        )
        self.locations = []
        for program in self.programs:
            self.link_program(program)
            self.locations += [
                builder.create_object("getUniformLocation", program, name) for name in ("image", "transform")
            ]
        for texture in self.textures:
            builder.add_call("bindTexture", GL.TEXTURE_2D, texture)
            builder.add_call(*make_tex_image_call(1))
        for buffer, array in zip(self.buffers, (self.arrays[0], None), strict=True):
            builder.add_call("bindVertexArray", array)
            builder.add_call("bindBuffer", GL.ARRAY_BUFFER, buffer)
            builder.add_call("bufferData", GL.ARRAY_BUFFER, 64, GL.STATIC_DRAW)
            builder.add_call("vertexAttribPointer", 0, 2, GL.FLOAT, False, 0, 0)
            builder.add_call("enableVertexAttribArray", 0)
        builder.add_call("useProgram", self.programs[0])

    def link_program(self, program):
        uniforms = [("image", GL.SAMPLER_2D), ("transform", GL.FLOAT_MAT4)]
        self.builder.add_event(
            "link", program=program, shaders=[], question=None, ok=True, log="", blocks=[],
            uniforms=[{"name": name, "type": type_, "size": 1} for name, type_ in uniforms],
            attributes=[{"name": "position", "type": GL.FLOAT_VEC2, "size": 1, "location": 0}],
        )  # fmt: skip
        self.builder.add_call("linkProgram", program)

    def choose_common_call(self, choose):
        return choose(
            [
                *[TRIANGLE] * 6,
                ("drawArrays", choose([GL.LINES, GL.TRIANGLES]), 0, choose([4, 6, 8])),
                ("useProgram", choose(self.programs)),
                ("bindTexture", GL.TEXTURE_2D, choose(self.textures)),
                ("bindBuffer", choose([GL.ARRAY_BUFFER, GL.ELEMENT_ARRAY_BUFFER]), choose(self.buffers)),
                ("bindVertexArray", choose([None, self.arrays[0]])),
                ("bindFramebuffer", GL.FRAMEBUFFER, choose([None, *self.framebuffers])),
                ("vertexAttribPointer", 0, 2, GL.FLOAT, False, 0, choose([0, 0, 8])),
                (choose(["enable", "disable"]), choose([GL.DEPTH_TEST, GL.SCISSOR_TEST])),
                ("blendFunc", GL.ONE, choose([GL.ONE, GL.DST_ALPHA])),
                ("uniformMatrix4fv", choose(self.locations[1::2]), False, FLOATS),
                ("uniform1i", choose(self.locations[::2]), 0),
            ]
        )

    def choose_rare_call(self, choose):
        return choose(
            [
                make_tex_image_call(choose([1, 1, 2])),
                ("generateMipmap", GL.TEXTURE_2D),
                ("texParameteri", GL.TEXTURE_2D, GL.TEXTURE_MIN_FILTER, choose([GL.LINEAR, GL.LINEAR_MIPMAP_LINEAR])),
                ("bindSampler", 0, choose([None, *self.samplers])),
                ("samplerParameteri", choose(self.samplers), GL.TEXTURE_MIN_FILTER, GL.LINEAR),
                ("bufferData", GL.ARRAY_BUFFER, choose([16, 64, 64]), GL.STATIC_DRAW),
                ("activeTexture", GL.TEXTURE0 + choose([0, 0, 1])),
                ("uniform1i", choose(self.locations[::2]), choose([0, 1])),
                ("uniformMatrix4fv", choose(self.locations[1::2]), False, ZEROS),
                ("uniform1f", choose(self.locations), math.nan),
                (choose(["enableVertexAttribArray", "disableVertexAttribArray"]), choose([0, 1])),
                ("framebufferTexture2D", GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0, GL.TEXTURE_2D, choose(self.textures), 0),
                ("viewport", 0, 0, choose([8, 64]), 64),
                ("lineWidth", choose([1, 3])),
                ("deleteBuffer", self.buffers[1]),
                ("flush",),
            ]
        )  # fmt: skip


def create_random_run(seed):
    """Create a run of mostly repeated call sequences, with occasional errors and state changes."""
    rng = random.Random(seed)
    builder, choose = RecordingBuilder(rng.choice([97, 1000])), rng.choice
    builder.start_frame(0)
    scenes = [Scene(builder, context) for context in range(choose([1, 1, 2]))]
    loops = [
        (scene, [scene.choose_common_call(choose) for _ in range(8)]) for scene in scenes for _ in range(2)
    ]
    for frame in range(1, 12):
        builder.start_frame(frame, animating=seed % 3 > 0)
        for scene, loop in rng.choices(loops, k=6):
            builder.context = scene.context
            for call in loop:
                builder.add_call(*call)
                if (roll := rng.random()) < 0.003:
                    builder.add_event("error", code=GL.INVALID_VALUE, exact=True, segment=frame)
                if roll < 0.03:
                    builder.add_call(*scene.choose_rare_call(choose))
                elif roll < 0.031:
                    scene.link_program(choose(scene.programs))
        if seed % 2:
            builder.add_call("flush")
    return builder.build_run()


def get_bindings_at_each_flush(run):
    replay, snapshots = Replay(run.recording), []

    def record_bindings(call, gl):
        bound = gl.program, gl.vertex_array, gl.draw_framebuffer, *gl.textures.values(), *gl.buffers.values()
        snapshots.append(
            ([resource and resource.label for resource in bound], set(gl.enabled), dict(gl.settings))
        )

    get_method = replay.create_method_lookup(
        lambda _: False, lambda method, _: [record_bindings] if method == "flush" else []
    )
    MemoizedReplayer(replay, get_method, lambda _: False).run_replay()
    return snapshots


def compute_results(run):
    analysis = apply_rules(run)
    replay = analysis.replay
    violations = {
        id_: [
            (
                violation.message,
                violation.call_index,
                violation.blamed_call_index,
                violation.count,
                len(violation.data),
            )
            for violation in violations
        ]
        for id_, violations in analysis.violations.items()
    }
    statistics = (
        replay.compute_measures(),
        replay.draws,
        replay.last_draw_index,
        replay.last_depth_draw_index,
        replay.last_draw_frames,
    )
    return violations, statistics, get_bindings_at_each_flush(run)


def replay_every_call(self):
    for calls in self._replay.recording.iter_columns():
        self._replay_range(calls, 0, len(calls))


@pytest.mark.parametrize("seed", range(20))
def test_memoized_replay_matches_full_replay(seed, monkeypatch):
    monkeypatch.setattr(frame_sampling, "MAX_DENSELY_SAMPLED_CALLS", 0)  # Sample few frames.
    monkeypatch.setattr(memoized_replay, "MIN_UNSAMPLED_CALLS", 0)
    run = create_random_run(seed)
    memoized = compute_results(run)
    monkeypatch.setattr(MemoizedReplayer, "run_replay", replay_every_call)
    monkeypatch.setattr(DrawEvent, "get_state_key", lambda event: event.call.index)
    assert memoized == compute_results(run)


def create_sprite_run(frame_count):
    """Each frame binds the textures in a different order."""
    builder, choose = RecordingBuilder(), random.Random(1).choice
    builder.start_frame(0)
    scene = Scene(builder)
    for frame in range(1, frame_count + 1):
        builder.start_frame(frame)
        for sprite in range(100):
            builder.add_call("bindTexture", GL.TEXTURE_2D, choose(scene.textures))
            builder.add_call(
                "uniformMatrix4fv", scene.locations[1], False, Array("Float32Array", 0, 16, sprite)
            )
            builder.add_call(*TRIANGLE)
    return builder.build_run()


def test_repeated_draw_calls_are_counted_but_not_replayed():
    replay, events = Replay(create_sprite_run(50).recording), []
    MemoizedReplayer(
        replay, replay.create_method_lookup(lambda _: False), lambda event: bool(events.append(event))
    ).run_replay()
    assert replay.draws.total() == 5000
    assert len(events) < (frame_sampling.MAX_SAMPLES_PER_SIGNATURE + 1) * 100


def test_memory_use_is_nearly_independent_of_frame_count():
    def measure_peak_memory(run):
        tracemalloc.start()
        apply_rules(run)
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak_bytes

    short_run, long_run = create_sprite_run(10), create_sprite_run(100)
    apply_rules(short_run)
    assert measure_peak_memory(long_run) < 1.5 * measure_peak_memory(short_run)
