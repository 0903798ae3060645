package dev.sidekey.chaos;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Deals things in random order, and each once before any again, so a short run has them all. */
final class Deck<T> {
  private final List<T> cards;
  private final Random random;
  private int dealt;

  Deck(List<T> cards, Random random) {
    this.cards = new ArrayList<>(cards);
    this.random = random;
  }

  T next() {
    if (dealt % cards.size() == 0) {
      Collections.shuffle(cards, random);
    }
    return cards.get(dealt++ % cards.size());
  }
}
