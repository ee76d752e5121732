// What the columns of a class list are called, in the languages that we know.

const WORDS = {
  first:
    "first name, first names, firstname, given name, given names, forename, forenames, first, preferred name, " +
    "vorname, vornamen, rufname, prénom, prénoms, voornaam, roepnaam, primeiro nome, imię, imiona, jméno, " +
    "förnamn, fornavn, etunimi, keresztnév, prenume, adı, имя, ім'я, όνομα, الاسم الأول, שם פרטי, 名",
  last:
    "last name, lastname, surname, family name, last, nachname, familienname, nom de famille, achternaam, " +
    "apellido, apellidos, primer apellido, cognome, cognoms, sobrenome, apelido, nazwisko, příjmení, " +
    "efternamn, etternavn, efternavn, sukunimi, vezetéknév, soyadı, soyad, фамилия, прізвище, επώνυμο, " +
    "اسم العائلة, اللقب, שם משפחה, 姓",
  // Beside a first or a last name, one of these is the other.
  name: "name, names, nom, noms, naam, nombre, nombres, nome, nomi, namn, navn, nume, név, الاسم, اسم, نام, שם, नाम",
  whole:
    "full name, fullname, display name, student, students, pupil, pupils, child, children, learner, member, " +
    "members, schüler, schülerin, schüler/in, élève, élèves, leerling, alumno, alumna, alumno/a, alumnos, " +
    "estudiante, aluno, alunno, uczeń, elev, nombre completo, nome completo, nom complet, apellidos y nombre, " +
    "nom prénom, name vorname, imię i nazwisko, ad soyad, adı soyadı, фио, ученик, ονοματεπώνυμο, " +
    "اسم الطالب, الاسم الكامل, 姓名, 名字, 氏名, 名前, 이름, 성명, họ và tên, họ tên",
};
// Julia Child and Nomi are pupils.
const ALSO_NAMES = new Set(["child", "first", "last", "nomi", "nome", "nev", "elev"]);
const WHOSE = /^(?:student|pupil|child|learner|member|legal)s?\s+(?=.)/;

/** Without case, accents or punctuation. */
const plain = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replaceAll(/[\p{M}'’]/gu, "")
    .replaceAll(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

const MEANINGS = new Map(
  Object.entries(WORDS).flatMap(([meaning, words]) =>
    words.split(", ").map((word) => [plain(word), meaning]),
  ),
);

/**
 * The columns that make a name, in order. There are none unless these cells are headings.
 * @param {string[]} cells
 * @param {boolean} [atTop] Whether they are where headings would be expected.
 * @returns {number[]}
 */
export function nameColumns(cells, atTop = true) {
  const words = cells.map((cell) => plain(cell).replace(WHOSE, ""));
  const [lone, ...others] = words.filter((word) => MEANINGS.has(word));
  if (!others.length && ALSO_NAMES.has(lone) && !(atTop && lone === words[0])) return [];
  const meanings = words.map((word) => MEANINGS.get(word));
  const [first, last, name, whole] = Object.keys(WORDS).map((meaning) => meanings.indexOf(meaning));
  const choices = [[first, last], [first, name], [name, last], [name], [whole], [first], [last]];
  const found = choices.find((columns) => !columns.includes(-1)) ?? [];
  // In Chinese and Japanese the family name comes first.
  return cells[last] === "姓" ? found.toReversed() : found;
}
