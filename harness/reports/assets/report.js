// A report is complete without scripts. This script only makes its Copy buttons work.

/** How long a button confirms that it was clicked, in milliseconds. */
const CONFIRMATION_MS = 1500;

for (const command of document.querySelectorAll(".command")) {
  const [code, button] = command.children;
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // The browser refused access to the clipboard, but the reader can copy the selected text.
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), CONFIRMATION_MS);
  });
}
