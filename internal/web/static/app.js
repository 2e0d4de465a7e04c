// The pages work without this script. It keeps them fresh, answers without a page load, and adds keys.
const main = document.querySelector("main");
const toast = document.querySelector("#toast");
const connection = document.querySelector("#connection");
const every = Number(document.body.dataset.every);
const questions = () => [...main.querySelectorAll(".question")];
const sessionOf = (page) => page.querySelector("#top [name=form]")?.value;
const session = sessionOf(document);

// An answer can push code, so none is taken from a card that has just come, moved or changed.
const settleMillis = 1000;
// Keys that follow each other more closely than this may be a sentence.
const typingMillis = 2000;
const hiddenEvery = 30_000;
const requestMillis = 45_000;

let tag = "";
let timer;
let looks = 0;

async function refresh() {
  clearTimeout(timer);
  const look = ++looks;
  let trouble = "";
  try {
    const headers = { "If-None-Match": tag, "Buddhi-Cards": cardsToKeep().join() };
    const response = await fetch(location.href, { headers, signal: AbortSignal.timeout(requestMillis) });
    const html = await response.text();
    if (look !== looks) return;
    if (response.status === 401 || response.status === 404) return leave();
    if (response.ok) {
      const fresh = new DOMParser().parseFromString(html, "text/html");
      if (sessionOf(fresh) !== session) return leave();
      tag = response.headers.get("ETag") ?? "";
      show(fresh);
    } else if (response.status !== 304) {
      trouble = "This page cannot be updated just now. Trying again…";
    }
  } catch {
    trouble = "Buddhi cannot be reached, so this may be out of date. Trying again…";
  }
  if (look !== looks) return;
  if (connection.textContent !== trouble) steadily(() => (connection.textContent = trouble));
  // Out of sight only the inbox goes on, for the count in its title: a team's other pages cost requests to GitHub.
  if (!every || (document.hidden && !main.matches(".inbox-page"))) return;
  timer = setTimeout(refresh, document.hidden ? hiddenEvery : every);
}

// leave takes away what this browser may no longer see. Drafts stay with the tab.
function leave() {
  main.replaceChildren();
  location.replace(location.pathname + location.search);
}

// cardsToKeep names the cards on the page. After a reload, the inbox also brings back those that hold unsent words.
function cardsToKeep() {
  const drafted = main.matches(".inbox-page") ? (drafts((store) => Object.keys(store)) ?? []) : [];
  return [...new Set([...questions().map((card) => card.dataset.number), ...drafted.flatMap((key) => /^q(\d+)-text /.exec(key)?.[1] ?? [])])];
}

function show(fresh) {
  const known = new Set(questions());
  document.title = fresh.title;
  steadily(() => {
    morph(document.querySelector("#top"), fresh.querySelector("#top"));
    morph(main, fresh.querySelector("main"));
    prepare();
  });
  if (questions().some((card) => !known.has(card) && !card.matches(".settled") && card.getBoundingClientRect().top > innerHeight)) {
    say("There is a new question at the end of the list.");
  }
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

const versionOf = (card) => card.className + (card.querySelector("[name=edition], [name=answer]")?.value ?? "");
const placeOf = (card) => [...card.querySelectorAll("button")].map((button) => Math.round(button.getBoundingClientRect().top)).join();

// steadily makes a change that the user did not ask for. No card shrinks by it, and one that moves all the same takes no answer for a moment.
function steadily(change) {
  const measure = (card) => ({ version: versionOf(card), place: placeOf(card), height: card.getBoundingClientRect().height, held: card.style.minHeight });
  const before = new Map(questions().map((card) => [card, measure(card)]));
  for (const [card, { height }] of before) card.style.minHeight = `${height}px`;
  change();
  for (const [card, { version, held }] of before) {
    if (versionOf(card) === version) card.style.minHeight = held;
    else if (troubles.get(card)?.untilItChanges) report(card);
  }
  for (const card of questions()) {
    const was = before.get(card);
    if (was?.version !== versionOf(card) || was.place !== placeOf(card)) unsettle(card);
  }
}

const settling = new WeakMap();
function unsettle(card) {
  card.dataset.settling = "";
  card.querySelector("[data-picked]")?.removeAttribute("data-picked");
  clearTimeout(settling.get(card));
  settling.set(card, setTimeout(() => delete card.dataset.settling, settleMillis));
}

// inView reports whether the middle of an element is on the screen, and under neither of the bars.
function inView(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const shown = document.elementsFromPoint(left + width / 2, top + height / 2);
  return shown.includes(element) && !shown.some((above) => above.matches("#top, #top *, #connection"));
}

// The toast has the latest news, and each card's trouble until that is dismissed or mended, so that one never hides another.
const troubles = new Map();
let news = "";
let newsTimer;
function drawToast() {
  const lines = [...troubles].map(([card, { message }]) => `Q${card.dataset.number}: ${message}`);
  toast.textContent = [...lines, news].filter(Boolean).join("\n");
  toast.className = lines.length ? "trouble" : "";
}
function say(message) {
  news = message;
  drawToast();
  clearTimeout(newsTimer);
  if (message) newsTimer = setTimeout(say, 5000, "");
}
function report(card, message, untilItChanges) {
  if (message) troubles.set(card, { message, untilItChanges });
  else troubles.delete(card);
  drawToast();
}
function hush() {
  troubles.clear();
  say("");
}

async function send(form, button) {
  const card = form.closest(".question");
  const words = card.querySelector("textarea");
  const undoing = form.matches(".undo");
  const said = undoing && words?.form.dataset.said;
  const version = versionOf(card);
  const body = new URLSearchParams(new FormData(form, button));
  form.dataset.sending = "";
  report(card);
  // The form is about to go. The focus moves now and never later, when it may be in another box.
  if (form.contains(document.activeElement)) card.focus({ preventScroll: true });
  try {
    const response = await fetch(form.action, { method: "POST", headers: { Accept: "application/json" }, body, signal: AbortSignal.timeout(requestMillis) });
    const { message, trouble } = await response.json();
    if (trouble) report(card, message);
    else say(message);
    if (response.ok && said && !words.value) setDraft(words, said);
    if (response.ok && words?.value === body.get("text")) setDraft(words, "");
  } catch {
    if (versionOf(card) === version) report(card, "No reply came, so this may or may not be saved. The card will show it if it is, and sending it again is safe.", true);
  }
  tag = "";
  await refresh();
  delete form.dataset.sending;
}

main.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches(".answer, .undo")) return;
  event.preventDefault();
  const card = form.closest(".question");
  if (form.matches(".unsent")) report(card, "This question is settled, so your words were not sent.");
  else if ("sending" in form.dataset) report(card, "What you sent first is still on its way, so this was not sent.");
  else if ("settling" in card.dataset) report(card, "This had just moved or changed, so nothing was sent. Look, and try again.");
  else if (byKeys && !inView(event.submitter ?? form.querySelector("textarea"))) report(card, "That is out of sight, so nothing was sent.");
  else send(form, event.submitter);
});

// A card's held height is for the text and the width that it had.
const release = (card) => card?.style.removeProperty("min-height");
let width = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== width) questions().forEach(release);
  width = innerWidth;
});
main.addEventListener("toggle", ({ target }) => release(target.closest(".question")), true);

function goTo(card, block) {
  const before = scrollY;
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: card.offsetHeight > innerHeight * 0.75 ? "start" : block });
  return scrollY !== before;
}
main.addEventListener("click", (event) => {
  const link = event.target.closest(".onward");
  if (!link) return;
  event.preventDefault();
  // The second tap of a double one must neither leave an Undo behind nor land on another question.
  if ("settling" in link.closest(".question").dataset) return;
  if (goTo(document.querySelector(link.hash), "start")) questions().forEach(unsettle);
});

// Drafts outlive a reload, a rewording and a new sign-in. A browser may refuse to store them.
function drafts(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
const draftKey = (words) => `${words.id} ${words.dataset.question}`;
const saveDraft = (words) => drafts((store) => (words.value ? store.setItem(draftKey(words), words.value) : store.removeItem(draftKey(words))));
function setDraft(words, value) {
  words.value = value;
  saveDraft(words);
}
function restoreDrafts() {
  for (const words of main.querySelectorAll(".question textarea")) {
    const draft = drafts((store) => store.getItem(draftKey(words)));
    if (draft && !words.value) words.value = draft;
    // Words that were saved are no draft, even if the reply was lost.
    if (words.value && words.form.matches(".unsent") && words.value.trim() === words.form.dataset.said) setDraft(words, "");
  }
}
main.addEventListener("input", ({ target }) => target.matches(".question textarea") && saveDraft(target));

// A key picks a button of the card that has the focus, and only Enter, straight after, presses it.
// Any other key is taken for typing, during which no key acts.
let byKeys = false;
let typedAt = -Infinity;
let pickedAt = -Infinity;
const picked = () => main.querySelector("[data-picked]");
function forgetKeys() {
  picked()?.removeAttribute("data-picked");
  typedAt = pickedAt = -Infinity;
}
addEventListener("pointerdown", () => {
  byKeys = false;
  forgetKeys();
});
addEventListener("keydown", (event) => {
  byKeys = true;
  const { key, target, timeStamp: now } = event;
  const card = target.closest(".question");
  if (key === "Escape") {
    hush();
    forgetKeys();
    card?.focus({ preventScroll: true });
  } else if (target.matches("textarea, input, select") || key === "Tab") {
    forgetKeys();
    if (card && key === "Enter" && (event.ctrlKey || event.metaKey)) target.form.requestSubmit();
  } else if (event.ctrlKey || event.metaKey || event.altKey || (key.length > 1 && key !== "Enter")) {
    return;
  } else if (now - typedAt < typingMillis || (key !== "Enter" && now - pickedAt < typingMillis)) {
    forgetKeys();
    typedAt = now;
    // A space or Enter would press a button that has the focus.
    if (card && target.matches("button")) event.preventDefault();
  } else if (command(event, card)) {
    event.preventDefault();
  }
});

// command reports whether the key was one of the page's own.
function command({ key, repeat, timeStamp: now }, card) {
  const pick = picked();
  forgetKeys();
  if (key === "Enter") {
    if (repeat || !card?.contains(pick)) return repeat;
    pick.click();
  } else if (key === "j" || key === "k") {
    const all = questions();
    const seen = (other) => other.getBoundingClientRect().bottom > 100 && other.getBoundingClientRect().top < innerHeight;
    goTo(card && seen(card) ? all[all.indexOf(card) + (key === "j" ? 1 : -1)] : (all.find(seen) ?? all.at(-1)), "nearest");
  } else if (key === "w" && card?.querySelector("textarea")) {
    if (inView(card.querySelector("textarea")) || inView(card.querySelector("h2"))) card.querySelector("textarea").focus();
    else typedAt = now;
  } else if (/^[1-9su]$/.test(key)) {
    pickedAt = now;
    const button = card?.querySelector({ s: ".starred", u: ".undo button" }[key] ?? `.option[value="${key}"]`);
    if (button && inView(button)) button.dataset.picked = "";
    else if (button) say("That is out of sight. Scroll to it, or move with j and k.");
  } else {
    if (key !== " ") typedAt = now;
    return false;
  }
  return true;
}

toast.addEventListener("click", hush);
// Back can bring a page up as it was left, with a search typed that it does not show.
addEventListener("pageshow", () => document.querySelector("#search")?.reset());
document.querySelector("#redeem")?.requestSubmit();
prepare();
if (main.matches(".inbox-page, .question-page")) (main.querySelector(".question:not(.settled)") ?? questions()[0])?.focus({ preventScroll: true });
if (every) {
  timer = setTimeout(refresh, every);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
}

// A tab that finds itself signed out has the others look, also those that are hidden and do not update.
const tabs = new BroadcastChannel("signed out");
if (session) tabs.addEventListener("message", refresh);
else tabs.postMessage("");

// morph makes an element look like its fresh copy, touching as little as it can, so that focus,
// selection, scrolling, open details and typed text all survive.
function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !["open", "style"].includes(name) && !name.startsWith("data-")) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (!old.matches("textarea")) morphChildren(old, fresh);
}

function morphChildren(old, fresh) {
  const wanted = new Set([...fresh.children].map((child) => child.id));
  const byID = new Map();
  const rest = [];
  for (const child of [...old.childNodes]) {
    if (!child.id) rest.push(child);
    else if (wanted.has(child.id)) byID.set(child.id, child);
    else child.remove();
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
    while (cursor && cursor !== child && i === anchor) cursor = cursor.nextSibling;
    if (child === cursor) cursor = cursor.nextSibling;
    else old.insertBefore(child, cursor);
  });
}
