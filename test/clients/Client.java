import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import org.postgresql.util.PGobject;

/** The JDBC side of test_clients.py. Arguments: URL, format, a sketch in hex. */
public class Client {
    static ResultSet run(Connection db, String sql, Object... values) throws SQLException {
        PreparedStatement statement = db.prepareStatement(sql);
        for (int i = 0; i < values.length; i++)
            statement.setObject(i + 1, values[i]);
        if (!statement.execute())
            return null;
        ResultSet result = statement.getResultSet();
        result.next();
        return result;
    }

    public static void main(String[] arguments) throws SQLException {
        try (Connection db = DriverManager.getConnection(
                 arguments[0], "client", System.getenv("PGPASSWORD"))) {
            boolean binary = arguments[1].equals("binary");
            PGobject text = new PGobject();
            text.setType("hll");
            text.setValue("\\x" + arguments[2]);
            run(db, "INSERT INTO sketches VALUES (?)",
                binary ? HexFormat.of().parseHex(arguments[2]) : text);

            ResultSet row = run(db, "SELECT s FROM sketches");
            System.out.println(binary ? HexFormat.of().formatHex(row.getBytes(1))
                                      : row.getString(1).substring(2));

            run(db, "INSERT INTO ids VALUES (hll_add(NULL, hll_hash_bigint(?)))", 5000000000L);
            run(db, "INSERT INTO ids VALUES (hll_add(NULL, hll_hash(?)))", "ann");
            run(db, "INSERT INTO ids SELECT hll_add_agg(?)", 7);
            run(db, "INSERT INTO ids VALUES (hll_add_many(NULL, ?))", new long[] {8, 9});
            run(db, "INSERT INTO ids SELECT hll_add_agg(?::hll_hashval)", 77L);
        }
    }
}
