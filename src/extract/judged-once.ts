/**
 * Makes a function remember its answer for each text. A page repeats its class names many times over, and a judgement
 * of one takes several patterns. Make one for each page: a text that is a slice of a page keeps all of it in memory.
 */
export function judgedOnce<Answer>(judge: (text: string) => Answer): (text: string) => Answer {
  const answers = new Map<string, Answer>();
  return (text) => {
    const known = answers.get(text);
    if (known !== undefined) return known;
    const answer = judge(text);
    answers.set(text, answer);
    return answer;
  };
}
