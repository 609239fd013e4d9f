package java.lang;

/** The part of String.format that programs about threads use. */
final class Formatting {
    static String format(String format, Object[] args) {
        String all = "";
        for (int i = 0, next = 0; i < format.length(); i++) {
            if (format.charAt(i) != '%') {
                all += format.charAt(i);
                continue;
            }
            int begin = ++i;
            while (i < format.length() && (format.charAt(i) == '-' || Character.isDigit(format.charAt(i)))) i++;
            String width = format.substring(begin, i);
            char kind = i < format.length() ? format.charAt(i) : '?';
            if (width.isEmpty() && (kind == '%' || kind == 'n')) all += kind == 'n' ? '\n' : '%';
            else all += pad(convert(kind, args != null && next < args.length ? args[next++] : unsupported()), width, kind);
        }
        return all;
    }

    private static String convert(char kind, Object value) {
        if (kind == 'b') return "" + (value instanceof Boolean ? value : value != null);
        boolean fits = kind == 'd' && (value == null || value instanceof Integer || value instanceof Long) || kind == 'c' && value instanceof Character;
        return kind == 's' || fits ? "" + value : unsupported();
    }

    private static String pad(String text, String width, char kind) {
        if (width.isEmpty()) return text;
        boolean left = width.startsWith("-"), zeros = width.startsWith("0");
        if (width.endsWith("-") || zeros && (kind != 'd' || text.equals("null"))) return unsupported();
        String padding = (zeros ? "0" : " ").repeat(Math.max(0, Math.abs(Integer.parseInt(width)) - text.length()));
        return left ? text + padding : zeros && text.startsWith("-") ? "-" + padding + text.substring(1) : padding + text;
    }

    private static String unsupported() {
        Model.refuse("this format is outside the subset, or does not fit its arguments; use %s, %d, %b, %c and %n, with a width if you like");
        return null;
    }
}
