"""Shaders are kept after their program has linked.

Deleting drops only the handle: a program holds on to what it needs. An undeleted shader keeps its source
and its compiled form for as long as the context lives.
"""

from collections.abc import Iterator

from ...gl.objects import Shader
from ...recording import trace_events
from ..api import Rule
from ..context import RunEndEvent
from ..helpers.samples import build_link_sample
from ..violations import Violation

RULE = Rule(
    "undeleted-shader",
    "hint",
    __doc__,
    lesson="08-memory",
    advice="Call deleteShader as soon as it is attached to every program that needs it.",
    bad_example=build_link_sample(1),
    good_example=build_link_sample(1, "gl.deleteShader(shader);"),
    role="cost",
)


@RULE.register_handler(RunEndEvent)
def report_undeleted_shaders(event: RunEndEvent) -> Iterator[Violation]:
    recording = event.run.recording
    linked_handles = {
        shader for link in recording.get_events(trace_events.Link) if link.ok for shader in link.shaders
    }
    released_contexts = event.get_lost_context_ids()
    shaders = [
        resource
        for context, gl in event.replay.contexts.items()
        for handle, resource in gl.objects.items()
        if isinstance(resource, Shader)
        and handle in linked_handles
        and not resource.deleted
        and context not in released_contexts
    ]
    if shaders:
        description = f"{len(shaders)} linked shaders are" if len(shaders) > 1 else "A linked shader is"
        yield Violation(
            f"{description} never deleted.", shaders[0].creation_index, subject="shaders", count=len(shaders)
        )
