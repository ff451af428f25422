// Makes the triage desk quicker. A key presses the control that has its data-key, and links and forms marked
// data-swap are followed without a page load. The server renders every page, so all of it works without this file.

const GLANCE = 300; // ms for which a new case takes no decision, so that a doubled key or click cannot decide it unseen
const TYPING = "textarea, select, input:not([type=checkbox], [type=radio]), [contenteditable]";
const main = document.querySelector("main");
let loading = false;
let glance;
let shown = location.pathname + location.search;

function holdForAGlance() {
  main.ariaBusy = "true";
  clearTimeout(glance);
  glance = setTimeout(() => (main.ariaBusy = null), GLANCE);
}

function announce(text) {
  document.getElementById("announcer").textContent = text;
}

function warn(text) {
  const list = Object.assign(document.createElement("ul"), { className: "messagelist" });
  list.append(Object.assign(document.createElement("li"), { className: "error", textContent: text }));
  main.querySelector(".messagelist")?.remove();
  main.prepend(list);
  list.scrollIntoView();
  announce(text);
}

function show(page, url) {
  const news = page.querySelector(".messagelist");
  const undo = main.querySelector(".messagelist:has(form)");
  if (url !== location.href) history.pushState(null, "", url);
  shown = location.pathname + location.search;
  document.title = page.title;
  document.querySelector(".tabs").replaceChildren(...page.querySelector(".tabs").children);
  main.replaceChildren(...page.querySelector("main").children);
  if (undo && !news) main.prepend(undo); // moving on does not take away the last undo
  const heading = main.querySelector("h1");
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
  announce(news?.querySelector("span").textContent ?? "");
}

async function load(url, options) {
  if (loading) return;
  loading = true;
  clearTimeout(glance);
  main.ariaBusy = "true";
  try {
    const response = await fetch(url, { ...options, signal: AbortSignal.timeout(20_000) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!response.ok) warn(`The shop answered with error ${response.status}. Reload to see where this review stands.`);
    else if (page.querySelector(".tabs")) show(page, response.url);
    else location.assign(response.url); // the sign-in page
  } catch {
    warn("The shop could not be reached. Reload to see where this review stands.");
  }
  loading = false;
  holdForAGlance();
}

function moveInList(step) {
  const links = [...main.querySelectorAll(".cases a[data-swap]")];
  links[Math.max(0, links.indexOf(document.activeElement) + step)]?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches(TYPING)) return;
  if (event.key !== "?" && main.querySelector("#keys")?.matches(":popover-open")) return;
  const control = main.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (control) {
    event.preventDefault();
    if (!event.repeat) control.click();
  } else if (event.key === "j" || event.key === "k") {
    moveInList(event.key === "j" ? 1 : -1);
  }
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-swap]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  load(link.href);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-swap]")) return;
  event.preventDefault();
  if (form.matches(".decide") && main.ariaBusy) return;
  load(form.action, { method: "POST", body: new FormData(form, event.submitter) });
});

addEventListener("popstate", () => {
  if (shown !== location.pathname + location.search) location.reload(); // and not for a jump within the page
});
holdForAGlance();
