export { Client } from "./client.js";
export * from "./errors.js";
export { Listing } from "./listing.js";
export { LiveGame } from "./live-game.js";

/** @typedef {import("./link.js").ClientOptions} ClientOptions */
/** @typedef {import("./link.js").CallOptions} CallOptions */
/** @typedef {import("./game-state.js").GameState} GameState */
/** @typedef {import("./live-game.js").LiveOptions} LiveOptions */
/** @typedef {import("./live-game.js").LiveState} LiveState */
/** @typedef {import("./oauth.js").PendingSignIn} PendingSignIn */
/** @typedef {import("./oauth.js").DeviceCode} DeviceCode */
