// Behaviour that any page asks for with data- attributes.
"use strict";

// data-key="a": that key presses the element. While the curator is typing, only Esc does.
document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("textarea, select, .select2, input:not([type=radio], [type=checkbox])");
  const escapes = event.key === "Escape" && !event.isComposing && !document.querySelector(".select2-container--open");
  if (((typing || event.key === "Escape") && !escapes) || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const scope = document.querySelector("dialog[open]") ?? document;
  // On an Indic layout a key stands for the Latin letter or digit in its place.
  const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "");
  const target = scope.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
  if (!target) return;
  event.preventDefault();
  target.focus({ preventScroll: true });
  target.click();
}, { capture: true }); // before a picker closes itself on Esc

// Esc or a decision's key is easily pressed by mistake, so the browser asks before it throws typing away.
let unsaved = Boolean(document.querySelector("[data-unsaved]"));
const noteTyping = ({ target }) => { unsaved ||= Boolean(target.closest(".entry-form")); };
document.addEventListener("input", noteTyping);
document.addEventListener("edited", noteTyping);
document.addEventListener("submit", ({ target }) => { unsaved &&= !target.matches(".entry-form"); });
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

// A double click sends a form once.
const DOUBLE_CLICK_MS = 800;
let sent = {};
document.addEventListener("submit", (event) => {
  if (event.submitter === sent.by && event.timeStamp - sent.at < DOUBLE_CLICK_MS) event.preventDefault();
  else sent = { by: event.submitter, at: event.timeStamp };
});

// On a narrow screen the menu scrolls to the current page, and a list's filters start folded.
if (matchMedia("(max-width: 900px)").matches) {
  const current = document.querySelector("#menu [aria-current]");
  if (current) current.parentElement.scrollLeft = current.offsetLeft - (innerWidth - current.offsetWidth) / 2;
  document.querySelector("details.filters")?.removeAttribute("open");
}

// data-opens="id" opens that dialog; data-tab="x" shows the page's data-panel="x" elements and hides the others.
document.addEventListener("click", (event) => {
  const { opens, tab } = event.target.closest("[data-opens], [data-tab]")?.dataset ?? {};
  if (opens) document.getElementById(opens).showModal();
  if (tab) {
    localStorage.setItem("grantha.tab", tab);
    showTab(tab, true);
  }
});

// A row of tabs that lacks the script keeps the one it has.
function showTab(wanted, clicked = false) {
  for (const bar of document.querySelectorAll(".tabs")) {
    const tabs = [...bar.children];
    const shown = tabs.find((tab) => tab.dataset.tab === wanted && (clicked || !tab.matches(".unused"))) ?? bar.querySelector("[aria-pressed=true]")
      ?? bar.querySelector(":not(.unused)") ?? tabs[0];
    for (const tab of tabs) tab.setAttribute("aria-pressed", tab === shown);
    for (const panel of bar.parentElement.querySelectorAll(":scope > [data-panel]")) {
      panel.hidden = panel.dataset.panel !== shown.dataset.tab;
    }
  }
}

showTab(localStorage.getItem("grantha.tab"));

// data-live on an element with an id: it is read again from the server until it comes back without the attribute.
async function keepLive(id) {
  const started = performance.now();
  try {
    const response = document.hidden ? null : await fetch(location.href);
    if (response?.status < 500) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      if (!page.getElementById(id)) return location.reload();
      for (const name of [id, "workers"]) swap(document.getElementById(name), page.getElementById(name));
    }
  } catch {
    // The server is restarting: ask again.
  }
  // A busy server is asked less often.
  const pause = Math.min(Math.max(700, 3 * (performance.now() - started)), 5000);
  if (document.getElementById(id).hasAttribute("data-live")) setTimeout(keepLive, pause, id);
}

// Replaces only what changed, so that focus and a click in progress survive.
function swap(shown, fresh) {
  if (shown.isEqualNode(fresh) || shown.name === "csrfmiddlewaretoken") return;
  const sameShell = shown.cloneNode().isEqualNode(fresh.cloneNode());
  if (!sameShell || shown.childNodes.length !== fresh.childNodes.length) return shown.replaceWith(fresh);
  const children = [...fresh.childNodes];
  [...shown.childNodes].forEach((child, position) => swap(child, children[position]));
}

for (const region of document.querySelectorAll("[data-live]")) setTimeout(keepLive, 500, region.id);
