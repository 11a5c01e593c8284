// A new window has none of the frame's cookies, so it is opened with a ticket for the session.

const form = document.getElementById("new-window");

async function open(page) {
  const body = new URLSearchParams({ csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value });
  const answer = await fetch("/lti/ticket", { method: "POST", body }).then((response) => response.json()).catch(() => ({}));
  form.elements.ticket.value = answer.ticket ?? ""; // without one, the window says what to do
  form.elements.page.value = page;
  form.submit();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  open("samePage" in form.dataset ? location.pathname + location.search : "/"); // the answer to a form has no address
});
form.querySelector("button").disabled = false; // pressed any sooner, it would go without a ticket

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link?.origin !== location.origin || !(link.target === "_blank" || event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  open(link.pathname + link.search + link.hash);
});
