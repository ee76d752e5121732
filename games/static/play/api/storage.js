// Browsers may refuse storage altogether. Values then last as long as the page.

function shelf(area) {
  const unsaved = new Map();
  return {
    get(name) {
      if (unsaved.has(name)) return unsaved.get(name);
      try {
        return JSON.parse(window[area].getItem(`seabattle.${name}`));
      } catch {
        return null;
      }
    },
    set(name, value) {
      try {
        window[area].setItem(`seabattle.${name}`, JSON.stringify(value));
        unsaved.delete(name);
      } catch {
        unsaved.set(name, value);
      }
    },
    clear() {
      unsaved.clear();
      try {
        const storage = area === "localStorage" ? localStorage : sessionStorage;
        const ours = Object.keys(storage).filter((key) => key.startsWith("seabattle."));
        for (const key of ours) storage.removeItem(key);
      } catch {
        // Then nothing was stored.
      }
    },
    remove(name) {
      unsaved.delete(name);
      try {
        window[area].removeItem(`seabattle.${name}`);
      } catch {
        // Then it was never stored.
      }
    },
  };
}

export const forBrowser = shelf("localStorage");
export const forTab = shelf("sessionStorage");
