// Streams answers and casts votes without leaving the page. Text is only ever set as
// text; the HTML that is inserted was rendered, and escaped, by the server.
"use strict";

const turns = document.getElementById("turns");
const question = document.getElementById("question");

async function* events(response) {
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  let unread = "";
  for (let part; !(part = await reader.read()).done; ) {
    const whole = (unread + decoder.decode(part.value, { stream: true })).split("\n\n");
    unread = whole.pop();
    for (const event of whole) {
      const [name, data] = event.split("\n");
      yield [name.slice("event: ".length), JSON.parse(data.slice("data: ".length))];
    }
  }
}

function replace(element, html) {
  element.insertAdjacentHTML("afterend", html);
  const replacement = element.nextElementSibling;
  element.remove();
  return replacement;
}

function showLatest() {
  turns.lastElementChild.scrollIntoView();
}

async function ask(form, body) {
  const turn = document.getElementById("pending").content.firstElementChild.cloneNode(true);
  const text = turn.querySelector(".text");
  turn.querySelector(".question").textContent = body.get("question");
  turns.querySelector(".welcome")?.remove();
  turns.append(turn);
  form.reset();
  showLatest();
  let failure = turn.dataset.failed;
  try {
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "text/event-stream" } });
    if (response.status === 401) return location.assign("/");
    for await (const [name, data] of events(response)) {
      if (name === "answer") return replace(turn, data.html).scrollIntoView();
      if (name === "error") failure = data.text;
      else text.textContent = data.text;
    }
  } catch {
    // The connection was lost, which is said below.
  }
  text.textContent = failure;
  turn.classList.remove("pending");
  question.value ||= body.get("question");
}

async function vote(form, body, submitter) {
  const response = await fetch(form.action, { method: "POST", body, headers: { "X-Fragment": "votes" } }).catch(() => null);
  if (!response?.ok) {
    delete form.dataset.vote; // the plain form shows what is wrong
    return form.requestSubmit(submitter);
  }
  const votes = replace(form.closest(".votes"), await response.text());
  votes.querySelector("details")?.setAttribute("open", "");
  votes.querySelector("[aria-pressed=true]")?.focus({ preventScroll: true });
  votes.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const send = "ask" in form.dataset ? ask : "vote" in form.dataset ? vote : null;
  if (!send) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form));
  if (submitter?.name) body.set(submitter.name, submitter.value);
  send(form, body, submitter);
});

// Enter also picks a word in a Chinese input method; Safari tells that only by the key code.
question?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229) {
    event.preventDefault();
    question.form.requestSubmit();
  }
});

if (turns?.querySelector(".turn") && !location.hash) showLatest();
if (matchMedia("(hover: hover)").matches) question?.focus({ preventScroll: true });
