// "Choose for me" stands for the word auto, in the field for the number of partitions.

const box = document.getElementById("choose-for-me");
const field = document.getElementById(box.dataset.for);

function follow() {
  box.checked = field.value.trim().toLowerCase() === "auto";
}

field.addEventListener("input", follow);
box.addEventListener("input", () => {
  field.value = box.checked ? "auto" : box.dataset.example;
});
follow();
