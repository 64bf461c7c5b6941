// Names each partition's card by its most enriched term.

import { evidence, offerNames } from "./names.js";

const box = document.getElementById("partition-names");

box.append(
  ...offerNames({ ...box.dataset, noun: "partitions" }, (names) => {
    for (const card of document.querySelectorAll("[data-partition-name]")) {
      const found = names.find(({ group }) => String(group) === card.dataset.partitionName);
      Object.assign(card, { textContent: found?.name ?? "", title: found ? evidence(found) : "" });
    }
  }),
);
