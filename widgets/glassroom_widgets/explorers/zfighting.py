"""Z-fighting between posters and distant walls, with a configurable depth buffer."""

import ipywidgets as widgets
import pythreejs as three

from glassroom.glsl.depth import HOST_DEPTH_BITS

from ._common import observe_controls

DISTANCES = (10, 25, 50, 100, 200)
POSTER_OFFSET = 0.05

# As on a virtual device, compressing depth into the top of its range emulates fewer depth bits.
_VERTEX_SHADER = """
uniform float depthScale;
varying vec2 texCoord;
void main() {
  texCoord = uv;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  gl_Position.z = mix(gl_Position.w, gl_Position.z, depthScale);
}"""
_FRAGMENT_SHADER = """
varying vec2 texCoord;
void main() {
#ifdef POSTER
  float rings = step(0.5, fract(length(texCoord - 0.5) * 5.0));
  gl_FragColor = vec4(mix(vec3(1.0, 0.95, 0.8), vec3(1.0, 0.72, 0.2), rings), 1.0);
#else
  gl_FragColor = vec4(vec3(0.16, 0.26, 0.5) * (0.7 + 0.5 * texCoord.y), 1.0);
#endif
}"""


def compute_depth_step(distance: float, near: float, far: float, bits: int) -> float:
    """Return the eye-space distance between adjacent depth buffer values at `distance`."""
    return distance**2 * (far - near) / (far * near * ((1 << bits) - 1))


def _format_length(meters: float) -> str:
    unit, unit_size = ("m", 1) if meters >= 1 else ("cm", 0.01) if meters >= 0.01 else ("mm", 0.001)
    return f"{meters / unit_size:.1f} {unit}"


class ZFighting(widgets.VBox):  # type: ignore[misc]
    """Move the near and far planes, change the depth bits, and drag to look around."""

    def __init__(self) -> None:
        self.near = widgets.FloatLogSlider(0.1, min=-2, max=0.9, step=0.05, description="Near (m)")
        self.far = widgets.FloatLogSlider(
            1000, min=2.4, max=5, step=0.05, description="Far (m)", readout_format=".0f"
        )
        self.bits = widgets.RadioButtons(options=[16, 24], description="Depth bits")
        self.table = widgets.HTML()
        self.camera = three.PerspectiveCamera(fov=24, aspect=720 / 200)
        self._materials = [
            three.ShaderMaterial(vertexShader=_VERTEX_SHADER, fragmentShader=prefix + _FRAGMENT_SHADER)
            for prefix in ("", "#define POSTER")
        ]
        scene = three.Scene(children=[*self._create_walls(), self.camera], background="#10141f")
        orbit = three.OrbitControls(
            controlling=self.camera, target=(0, 0, -1), enableZoom=False, enablePan=False
        )
        orbit.rotateSpeed = 0.05
        view = three.Renderer(scene=scene, camera=self.camera, controls=[orbit], width=720, height=200)
        super().__init__([view, self.table, widgets.HBox([widgets.VBox([self.near, self.far]), self.bits])])
        observe_controls(self._update, self.near, self.far, self.bits)

    def _create_walls(self) -> list[three.Group]:
        """Scale each wall by its distance, so that all have the same size on screen."""
        groups = []
        for index, distance in enumerate(DISTANCES):
            wall, poster = (
                three.Mesh(
                    three.PlaneBufferGeometry(side * distance, side * distance), material, position=(0, 0, z)
                )
                for side, material, z in zip((0.27, 0.2), self._materials, (0, POSTER_OFFSET), strict=True)
            )
            wall.renderOrder = 1  # Drawn last, so it passes the depth test at equal depth.
            group = three.Group(
                children=[wall, poster], position=((index - 2) * 0.29 * distance, 0, -distance)
            )
            group.quaternion = (0.12, 0.16, 0, 0.98)
            groups.append(group)
        return groups

    def _update(self) -> None:
        near, far, bits = self.near.value, self.far.value, self.bits.value
        self.camera.near, self.camera.far = near, far
        for material in self._materials:
            material.uniforms = {"depthScale": {"value": 2.0 ** (bits - HOST_DEPTH_BITS)}}
            material.needsUpdate = True
        steps = [compute_depth_step(distance, near, far, bits) for distance in DISTANCES]
        cells = "".join(
            f"<td><b>{distance} m</b><br>one step is {_format_length(step)}<br>"
            f"{'✓ holds' if step < POSTER_OFFSET else '✕ fights'}</td>"
            for distance, step in zip(DISTANCES, steps, strict=True)
        )
        self.table.value = (
            f'<table style="width: 720px; table-layout: fixed; text-align: center; line-height: 1.5">'
            f'<caption style="caption-side: bottom">'
            f"Each poster hangs {POSTER_OFFSET * 100:g} cm in front of its wall.</caption>"
            f"<tr>{cells}</tr></table>"
        )
