read hello; echo '{"type":"hello","protocol":1}'; read dive; exit 3
