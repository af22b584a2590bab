package interop;

import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;
import org.apache.dubbo.rpc.RpcContext;

/** Exports a Greeter by Triple. Its arguments are its port, and the address of a ZooKeeper. */
public class Provider implements Greeter {
    public String greet(String name, int times, boolean loudly) {
        return ("hello " + name + (loudly ? "!" : ".")).repeat(times) + RpcContext.getServerAttachment().getAttachment("x-team");
    }

    public String introduce(User user, String to) {
        return user.name + " meets " + to;
    }

    public User older(User user) {
        user.age++;
        return user;
    }

    public String deleteAll() {
        return "deleted";
    }

    public static void main(String[] args) {
        ApplicationConfig application = new ApplicationConfig("greeter");
        application.setQosEnable(false);
        application.setEnableFileCache(false);
        ProtocolConfig protocol = new ProtocolConfig("tri", Integer.parseInt(args[0]));
        protocol.setHost("127.0.0.1");
        ServiceConfig<Greeter> service = new ServiceConfig<>();
        service.setInterface(Greeter.class);
        service.setRef(new Provider());
        service.setVersion("1.0.0");
        service.setGroup("blue");
        DubboBootstrap.getInstance()
                .application(application)
                .registry(new RegistryConfig("zookeeper://" + args[1]))
                .protocol(protocol)
                .service(service)
                .start()
                .await();
    }
}
