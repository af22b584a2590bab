package interop;

import java.io.Serializable;

public interface Greeter {
    class User implements Serializable {
        public String name;
        public int age;
    }

    String greet(String name, int times, boolean loudly);

    String introduce(User user, String to);

    User older(User user);

    /** No request is mapped to this. */
    String deleteAll();
}
