"""Framebuffer attachments and completeness."""

from .enums import GL, get_enum_name
from .events import GlErrorEvent
from .objects import Framebuffer, Image


def describe_image_format(image: Image) -> str:
    """Return the sized format's name, or the format and type for an unsized format."""
    format_name = get_enum_name(image.format)
    return (
        f"{format_name}/{get_enum_name(image.type)}"
        if image.type and not any(map(str.isdigit, format_name))
        else format_name
    )


def get_attached_images(framebuffer: Framebuffer | None) -> list[Image]:
    return (
        [attachment.image for attachment in framebuffer.attachments.values() if attachment.image]
        if framebuffer
        else []
    )


def get_framebuffer_error(framebuffer: Framebuffer) -> str | None:
    """Return why `framebuffer` is incomplete on every device, or None."""
    if not framebuffer.attachments:
        return f"{framebuffer.label} has no attachments"
    sizes = {}
    for point, attachment in framebuffer.attachments.items():
        if attachment.image is None or 0 in attachment.image[:2]:
            return (
                f"{attachment.owner.label}, on {get_enum_name(point)} of {framebuffer.label}, has no storage"
            )
        sizes[get_enum_name(point)] = f"{attachment.image.width}×{attachment.image.height}"
    if len(set(sizes.values())) > 1:
        size_list = ", ".join(f"{point} is {size}" for point, size in sizes.items())
        return f"the attachments of {framebuffer.label} differ in size: {size_list}"
    return None


def get_unsupported_images(event: GlErrorEvent) -> list[Image]:
    """Return the attached images if the framebuffer failed only because the device rejects their formats."""
    framebuffer = event.gl.get_framebuffer_for_call(event.call)
    is_unsupported = (
        event.code == GL.INVALID_FRAMEBUFFER_OPERATION
        and framebuffer
        and not get_framebuffer_error(framebuffer)
    )
    return get_attached_images(framebuffer) if is_unsupported else []
