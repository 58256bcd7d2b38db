"""Find the uploads that cannot hold an image computed in JavaScript, for budgets with `scene_data_only`.

The expected image depends on the seed, so data that is the same under another seed is no such image: a dense
grid, or the zeros that initialize a render target. A constant texture that is only sampled still counts,
since it can replace a shader's computation.
"""

import re
from collections.abc import Iterator
from copy import replace
from typing import NamedTuple

from ..common.run_status import RunStatus
from ..execution.plan import IncompleteRunError, Plan
from ..execution.run import Run, record_first_run
from ..execution.status import INCONCLUSIVE_STATUSES, get_status
from ..gl.events import CallEvent
from ..gl.objects import Texture
from ..gl.replay import Replay
from ..gl.uploads import UPLOAD_PATTERN, count_uploaded_bytes
from ..recording import trace_events


class _ArrayUpload(NamedTuple):
    call_index: int
    digest: int
    byte_count: int
    texture: Texture | None  # None for an upload to a buffer.


def _iter_array_uploads(run: Run) -> Iterator[_ArrayUpload]:
    for event in Replay(run.recording).iter_events(lambda method: bool(re.match(UPLOAD_PATTERN, method))):
        if isinstance(event, CallEvent) and event.gl.upload_digest is not None and not event.gl.image_source:
            call, gl = event.call, event.gl
            texture = None if call.name.startswith("buffer") else gl.get_bound_texture(call.args[0])
            yield _ArrayUpload(call.index, event.gl.upload_digest, count_uploaded_bytes(gl, call), texture)


def find_constant_uploads(run: Run) -> Plan[dict[int, int]]:
    """Return the byte count, by call index, of each seed-independent upload to a buffer or a render target."""
    uploads = list(_iter_array_uploads(run))  # `Texture.rendered` is final only after the whole replay.
    candidates = [upload for upload in uploads if not upload.texture or upload.texture.rendered]
    other_run = yield from record_first_run(replace(run.program, seed=run.program.seed ^ 1), run.device, run)
    status, detail = get_status(other_run, is_desktop=False)
    if status == RunStatus.TIMED_OUT or status in INCONCLUSIVE_STATUSES:
        raise IncompleteRunError(
            RunStatus.NOT_CHECKED, f"A run on {run.device.name} with another seed did not complete. {detail}"
        )
    other_digests = {event.digest for event in other_run.recording.get_events(trace_events.UploadDigest)}
    return {upload.call_index: upload.byte_count for upload in candidates if upload.digest in other_digests}
