// The pages work without this script. It keeps them fresh, answers without a page load, and adds keys.
const main = document.querySelector("main");
const toast = document.querySelector("#toast");
const connection = document.querySelector("#connection");
const every = Number(document.body.dataset.every);
const questions = () => [...main.querySelectorAll(".question")];

// An answer can push code, so none is taken just after the questions have moved under a finger.
const settleMillis = 400;
const hiddenEvery = 30_000;
const requestMillis = 45_000;

let tag = "";
let timer;
let looks = 0;
let sending = false;

async function refresh() {
  clearTimeout(timer);
  const look = ++looks;
  let trouble = "";
  try {
    const response = await fetch(location.href, { headers: { "If-None-Match": tag }, signal: AbortSignal.timeout(requestMillis) });
    const html = await response.text();
    if (look !== looks) return;
    if (response.ok) {
      tag = response.headers.get("ETag") ?? "";
      show(new DOMParser().parseFromString(html, "text/html"));
    } else if (response.status === 401) {
      trouble = "You are signed out. Reload to sign in; what you typed is kept.";
    } else if (response.status !== 304) {
      trouble = "This page cannot be updated just now. Trying again…";
    }
  } catch {
    trouble = "Buddhi cannot be reached, so this may be out of date. Trying again…";
  }
  if (look !== looks) return;
  if (connection.textContent !== trouble) connection.textContent = trouble;
  // Out of sight only the inbox goes on, for the count in its title: a team's other pages cost requests to GitHub.
  if (!every || (document.hidden && !main.matches(".inbox-page"))) return;
  timer = setTimeout(refresh, document.hidden ? hiddenEvery : every);
}

function show(fresh) {
  const before = layout();
  document.title = fresh.title;
  morph(document.querySelector("#top"), fresh.querySelector("#top"));
  morph(main, fresh.querySelector("main"));
  prepare();
  if (layout() !== before) settle();
}

// prepare fills in drafts, and scrolls each new excerpt to the line in question.
function prepare() {
  restoreDrafts();
  for (const line of main.querySelectorAll("pre:not([data-centred]) .here")) {
    const code = line.closest("pre");
    code.dataset.centred = "";
    code.scrollTop = line.offsetTop - (code.clientHeight - line.offsetHeight) / 2;
  }
}

function layout() {
  return [...main.querySelectorAll("form.answer")].map((form) => [form.id, form.offsetTop, form.edition.value]).join();
}

let settling;
function settle() {
  main.dataset.settling = "";
  clearTimeout(settling);
  settling = setTimeout(() => delete main.dataset.settling, settleMillis);
}

let toastTimer;
function say({ message, trouble }) {
  toast.textContent = message;
  toast.className = trouble ? "trouble" : "";
  clearTimeout(toastTimer);
  if (!trouble) toastTimer = setTimeout(() => (toast.textContent = ""), 5000);
}

async function send(form, button) {
  const card = form.closest(".question");
  const place = questions().indexOf(card);
  const words = form.querySelector("textarea");
  sending = true;
  card.dataset.sending = "";
  try {
    const response = await fetch(form.action, {
      method: "POST",
      headers: { Accept: "application/json" },
      body: new URLSearchParams(new FormData(form, button)),
      signal: AbortSignal.timeout(requestMillis),
    });
    say(await response.json());
    if (response.ok && words) {
      words.value = "";
      saveDraft(words);
    }
    tag = "";
    await refresh();
  } catch {
    say({ message: "No reply from Buddhi, so the answer may not be saved. Try again.", trouble: true });
  }
  sending = false;
  delete card.dataset.sending;
  if (!card.isConnected) (questions()[place] ?? questions().at(-1) ?? main).focus({ preventScroll: !byKeys });
}

main.addEventListener("submit", (event) => {
  if (!event.target.matches(".answer")) return;
  event.preventDefault();
  if (!sending && !("settling" in main.dataset)) send(event.target, event.submitter);
});

// Drafts outlive a reload and a new sign-in. A browser may refuse to store them.
function drafts(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
const draftKey = (words) => words.id + words.form.edition.value;
const saveDraft = (words) => drafts((store) => store.setItem(draftKey(words), words.value));
function restoreDrafts() {
  for (const words of main.querySelectorAll("textarea")) {
    const draft = drafts((store) => store.getItem(draftKey(words)));
    if (draft && !words.value) words.value = draft;
  }
}
main.addEventListener("input", ({ target }) => {
  if (target.matches("textarea")) saveDraft(target);
  // A question that stayed for its words goes once they are cleared.
  if (target.closest("[data-gone]")) tag = "";
});

// Keys act only on the question that has the focus.
let byKeys = false;
addEventListener("pointerdown", () => (byKeys = false));
addEventListener("keydown", (event) => {
  byKeys = true;
  const { key, target } = event;
  const card = target.closest(".question");
  if (target.matches("textarea") && key === "Enter" && (event.ctrlKey || event.metaKey)) {
    target.form.requestSubmit();
  } else if (key === "Escape") {
    toast.textContent = "";
    card?.focus();
  } else if (target.matches("textarea, input") || event.ctrlKey || event.metaKey || event.altKey) {
    return;
  } else if (key === "j" || key === "k") {
    const all = questions();
    const next = all[card ? all.indexOf(card) + (key === "j" ? 1 : -1) : 0];
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest" });
  } else if (key === "w" && card) {
    card.querySelector("textarea")?.focus();
  } else if (/^[1-9s]$/.test(key) && card && !event.repeat) {
    card.querySelector(key === "s" ? ".starred" : `.option[value="${key}"]`)?.click();
  } else {
    return;
  }
  event.preventDefault();
});

toast.addEventListener("click", () => (toast.textContent = ""));
document.querySelector("#redeem")?.requestSubmit();
prepare();
if (main.matches(".inbox-page, .question-page")) questions()[0]?.focus({ preventScroll: true });
if (every) {
  timer = setTimeout(refresh, every);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
}

// morph makes an element look like its fresh copy, touching as little as it can, so that focus,
// selection, scrolling, open details and typed text all survive.
function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches("textarea")) return;
  if (old.matches(".question") && !fresh.querySelector("textarea") && keep(old)) return;
  delete old.dataset.gone;
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && name !== "open" && !name.startsWith("data-")) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}

function morphChildren(old, fresh) {
  const wanted = new Set([...fresh.children].map((child) => child.id));
  const byID = new Map();
  const rest = [];
  for (const child of [...old.childNodes]) {
    if (!child.id) rest.push(child);
    else if (wanted.has(child.id)) byID.set(child.id, child);
    else if (!keep(child)) child.remove();
  }
  const children = [...fresh.childNodes].map((child) => {
    const at = child.id ? -1 : rest.findIndex((other) => other.nodeName === child.nodeName);
    const match = at < 0 ? byID.get(child.id) : rest.splice(at, 1)[0];
    if (match) morph(match, child);
    return match ?? child;
  });
  for (const child of rest) child.remove();

  // Moving an element takes its focus, so the others move around the one that has it.
  const anchor = children.findIndex((child) => child.contains(document.activeElement));
  let cursor = old.firstChild;
  children.forEach((child, i) => {
    while (cursor && cursor !== child && (i === anchor || (cursor.id && !wanted.has(cursor.id)))) cursor = cursor.nextSibling;
    if (child === cursor) cursor = cursor.nextSibling;
    else old.insertBefore(child, cursor);
  });
}

// keep leaves a question on the page, though the server has dropped it, while it holds words that were not sent.
function keep(element) {
  const typed = element.matches(".question") && element.querySelector("textarea")?.value.trim();
  if (typed) element.dataset.gone = "This question has left the list, perhaps settled elsewhere. Your words were not sent.";
  return Boolean(typed);
}
