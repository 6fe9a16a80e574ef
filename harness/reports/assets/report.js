// A report is complete without scripts. This one makes its Copy buttons work.

const CONFIRMATION_MS = 1500;

for (const command of document.querySelectorAll(".command")) {
  const [code, button] = command.children;
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), CONFIRMATION_MS);
  });
}
