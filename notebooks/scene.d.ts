// What a scene.js may use, for the type checker.
declare const kit: typeof import("../checker/glassroom/runtime/sandbox/kit.js").kit;
