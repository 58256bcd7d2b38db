const P = globalThis.PIXI;
const app = new P.Application();
await app.init({ canvas: document.querySelector("canvas"), width: 320, height: 200, preference: "webgl" });

const shapes = new P.Graphics()
  .roundRect(10, 10, 110, 70, 14)
  .fill(0xdd5544)
  .star(190, 50, 6, 40)
  .fill(0xffcc33);
const texture = app.renderer.generateTexture(new P.Graphics().circle(16, 16, 16).fill(0x44aaff));
const tiles = new P.TilingSprite({ texture, width: 320, height: 64, y: 136 });
const sepia = new P.ColorMatrixFilter();
sepia.sepia();
const sprites = [new P.BlurFilter(), sepia, new P.AlphaFilter({ alpha: 0.5 })].map(
  (filter, i) => new P.Sprite({ texture, x: 40 + 90 * i, y: 95, filters: [filter] }),
);
const mask = new P.Sprite({ texture, x: 260, y: 20, scale: 1.5 });
const masked = new P.Graphics().rect(250, 10, 70, 70).fill(0x66dd88);
masked.mask = mask;
app.stage.addChild(shapes, tiles, ...sprites, mask, masked);
app.ticker.add(() => {
  tiles.tilePosition.x = (performance.now() / 20) % 32;
});
