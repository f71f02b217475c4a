// The functions that `src/browser.rs` imports. `gl.js`, macroquad's loader, defines `canvas`,
// `importObject`, `wasm_memory` and `load`.
"use strict";

const SAVE = "defence.save";
const bytesAt = (pointer, length) => new Uint8Array(wasm_memory.buffer, pointer, length);

Object.assign(importObject.env, {
  // `?ticks=N` in the address does what `--headless --ticks N` does on a desktop.
  page_scripted_ticks: () => Number(new URLSearchParams(location.search).get("ticks")),

  page_announce(pointer, length) {
    const text = new TextDecoder().decode(bytesAt(pointer, length));
    document.getElementById("status").textContent = text;
  },

  // These two must not throw, which would stop the game.
  page_save(pointer, length) {
    const characters = Array.from(bytesAt(pointer, length), (byte) => String.fromCharCode(byte));
    try {
      localStorage.setItem(SAVE, btoa(characters.join("")));
      return true;
    } catch {
      return false;
    }
  },

  page_load(pointer, capacity) {
    try {
      const save = Uint8Array.from(atob(localStorage.getItem(SAVE) ?? ""), (c) => c.charCodeAt(0));
      bytesAt(pointer, capacity).set(save.subarray(0, capacity));
      return save.length;
    } catch {
      return 0;
    }
  },
});

canvas.addEventListener("contextmenu", (event) => event.preventDefault()); // A right click sells.
canvas.focus();
load("defence.wasm");
